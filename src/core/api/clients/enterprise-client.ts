import type { InputOf, ReplyOf, ScanOrder } from '../../shared/contracts/api/index.js';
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

  getAssets(search: InputOf<'listAssets'> = {}): Promise<ReplyOf<'listAssets'>> {
    return this.call('listAssets', search);
  }

  getAsset(id: string): Promise<ReplyOf<'getAsset'>> {
    return this.call('getAsset', { id });
  }

  scanAsset(id: string, options: Omit<InputOf<'scanAsset'>, 'id'> = {}): Promise<ReplyOf<'scanAsset'>> {
    return this.call('scanAsset', { ...options, id });
  }

  deployConnector(target: string, project?: string): Promise<ReplyOf<'deployConnector'>> {
    return this.call('deployConnector', { target, project });
  }

  getConnectors(search: InputOf<'listConnectors'> = {}): Promise<ReplyOf<'listConnectors'>> {
    return this.call('listConnectors', search);
  }

  getConnectorStatus(id: string): Promise<ReplyOf<'getConnectorStatus'>> {
    return this.call('getConnectorStatus', { id });
  }

  getThreats(search: InputOf<'listThreats'> = {}): Promise<ReplyOf<'listThreats'>> {
    return this.call('listThreats', search);
  }

  getThreat(id: string): Promise<ReplyOf<'getThreat'>> {
    return this.call('getThreat', { id });
  }

  analyzeThreat(id: string): Promise<ReplyOf<'analyzeThreat'>> {
    return this.call('analyzeThreat', { threat_id: id });
  }

  getReports(search: InputOf<'listReports'> = {}): Promise<ReplyOf<'listReports'>> {
    return this.call('listReports', search);
  }

  generateReport(wish: InputOf<'generateReport'> = {}): Promise<ReplyOf<'generateReport'>> {
    return this.call('generateReport', wish);
  }
}
