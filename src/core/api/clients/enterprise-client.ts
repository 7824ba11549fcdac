import type { InputOf, ResponseOf, ScanOrder } from '../../shared/contracts/api/index.js';
import { ApiClient, type ClientOptions } from './api-client.js';

/** The enterprise backend: its paths under `/api/v1`. `call` makes any other call. */
export class EnterpriseClient extends ApiClient {
  constructor(options: ClientOptions) {
    super(options, 'Enterprise API Error');
  }

  getDashboardStats(project?: string): Promise<ResponseOf<'getStatistics'>> {
    return this.call('getStatistics', { project });
  }

  getThreatOverview(project?: string): Promise<ResponseOf<'getThreatOverview'>> {
    return this.call('getThreatOverview', { project });
  }

  getAssetOverview(project?: string): Promise<ResponseOf<'getAssetOverview'>> {
    return this.call('getAssetOverview', { project });
  }

  getRiskTrends(search: InputOf<'getRiskTrends'> = {}): Promise<ResponseOf<'getRiskTrends'>> {
    return this.call('getRiskTrends', search);
  }

  getRecentFindings(search: InputOf<'listRecentFindings'> = {}): Promise<ResponseOf<'listRecentFindings'>> {
    return this.call('listRecentFindings', search);
  }

  getFindings(search: InputOf<'listFindings'> = {}): Promise<ResponseOf<'listFindings'>> {
    return this.call('listFindings', search);
  }

  getTargets(search: InputOf<'listTargets'> = {}): Promise<ResponseOf<'listTargets'>> {
    return this.call('listTargets', search);
  }

  startScan(
    target: string,
    scanType: ScanOrder['scan_type'] = 'comprehensive',
  ): Promise<ResponseOf<'startLiveScan'>> {
    return this.call('startLiveScan', { target, scan_type: scanType });
  }

  getScanStatus(id: string): Promise<ResponseOf<'getLiveStatus'>> {
    return this.call('getLiveStatus', { id });
  }

  getScans(search: InputOf<'listScans'> = {}): Promise<ResponseOf<'listScans'>> {
    return this.call('listScans', search);
  }

  createScan(order: ScanOrder): Promise<ResponseOf<'startScan'>> {
    return this.call('startScan', order);
  }

  generatePoc(vulnerabilityId: string): Promise<ResponseOf<'generatePoc'>> {
    return this.call('generatePoc', { vulnerability_id: vulnerabilityId });
  }

  getAssets(search: InputOf<'listAssets'> = {}): Promise<ResponseOf<'listAssets'>> {
    return this.call('listAssets', search);
  }

  getAsset(id: string): Promise<ResponseOf<'getAsset'>> {
    return this.call('getAsset', { id });
  }

  scanAsset(id: string, options: Omit<InputOf<'scanAsset'>, 'id'> = {}): Promise<ResponseOf<'scanAsset'>> {
    return this.call('scanAsset', { ...options, id });
  }

  deployConnector(target: string, project?: string): Promise<ResponseOf<'deployConnector'>> {
    return this.call('deployConnector', { target, project });
  }

  getConnectors(search: InputOf<'listConnectors'> = {}): Promise<ResponseOf<'listConnectors'>> {
    return this.call('listConnectors', search);
  }

  getConnectorStatus(id: string): Promise<ResponseOf<'getConnectorStatus'>> {
    return this.call('getConnectorStatus', { id });
  }

  getThreats(search: InputOf<'listThreats'> = {}): Promise<ResponseOf<'listThreats'>> {
    return this.call('listThreats', search);
  }

  getThreat(id: string): Promise<ResponseOf<'getThreat'>> {
    return this.call('getThreat', { id });
  }

  analyzeThreat(id: string): Promise<ResponseOf<'analyzeThreat'>> {
    return this.call('analyzeThreat', { threat_id: id });
  }

  getReports(search: InputOf<'listReports'> = {}): Promise<ResponseOf<'listReports'>> {
    return this.call('listReports', search);
  }

  generateReport(wanted: InputOf<'generateReport'> = {}): Promise<ResponseOf<'generateReport'>> {
    return this.call('generateReport', wanted);
  }
}
