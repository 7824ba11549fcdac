import type { InputOf, ReplyOf, ScanOrder } from '../contracts/api/index.js';
import { ApiClient, type ClientOptions } from './api-client.js';

/** The enterprise backend: its paths under `/api/v1`. `call` makes any other call. */
export class EnterpriseClient extends ApiClient {
  constructor(options: ClientOptions) {
    super(options, 'Enterprise API Error');
  }

  getDashboardStats(project?: string): Promise<ReplyOf<'getStatistics'>> {
    return this.call('getStatistics', { project });
  }

  getThreatOverview(project?: string): Promise<ReplyOf<'getThreatOverview'>> {
    return this.call('getThreatOverview', { project });
  }

  getAssetOverview(project?: string): Promise<ReplyOf<'getAssetOverview'>> {
    return this.call('getAssetOverview', { project });
  }

  getRiskTrends(search: InputOf<'getRiskTrends'> = {}): Promise<ReplyOf<'getRiskTrends'>> {
    return this.call('getRiskTrends', search);
  }

  getRecentFindings(search: InputOf<'listRecentFindings'> = {}): Promise<ReplyOf<'listRecentFindings'>> {
    return this.call('listRecentFindings', search);
  }

  getFindings(search: InputOf<'listFindings'> = {}): Promise<ReplyOf<'listFindings'>> {
    return this.call('listFindings', search);
  }

  getTargets(search: InputOf<'listTargets'> = {}): Promise<ReplyOf<'listTargets'>> {
    return this.call('listTargets', search);
  }

  startScan(
    target: string,
    scanType: ScanOrder['scan_type'] = 'comprehensive',
  ): Promise<ReplyOf<'startLiveScan'>> {
    return this.call('startLiveScan', { target, scan_type: scanType });
  }

  getScanStatus(id: string): Promise<ReplyOf<'getLiveStatus'>> {
    return this.call('getLiveStatus', { id });
  }

  getScans(search: InputOf<'listScans'> = {}): Promise<ReplyOf<'listScans'>> {
    return this.call('listScans', search);
  }

  createScan(order: ScanOrder): Promise<ReplyOf<'startScan'>> {
    return this.call('startScan', order);
  }

  generatePoc(vulnerabilityId: string): Promise<ReplyOf<'generatePoc'>> {
    return this.call('generatePoc', { vulnerability_id: vulnerabilityId });
  }

  getReports(search: InputOf<'listReports'> = {}): Promise<ReplyOf<'listReports'>> {
    return this.call('listReports', search);
  }

  generateReport(wish: InputOf<'generateReport'> = {}): Promise<ReplyOf<'generateReport'>> {
    return this.call('generateReport', wish);
  }
}
