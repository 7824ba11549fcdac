import type { InputOf, ResponseOf, ScanOrder } from '../../shared/contracts/api/index.js';
import { ApiClient } from './api-client.js';

/** The scanner service: its paths under `/scan`. `call` makes any other call. */
export class ScannerClient extends ApiClient {
  getAvailableSteps(): Promise<ResponseOf<'listSteps'>> {
    return this.call('listSteps', {});
  }

  startScan(order: ScanOrder): Promise<ResponseOf<'startJob'>> {
    return this.call('startJob', order);
  }

  getStatus(jobId: string): Promise<ResponseOf<'getJobStatus'>> {
    return this.call('getJobStatus', { id: jobId });
  }

  getResults(jobId: string): Promise<ResponseOf<'getResults'>> {
    return this.call('getResults', { id: jobId });
  }

  getDirectResults(id: string): Promise<ResponseOf<'getDirectResults'>> {
    return this.call('getDirectResults', { id });
  }

  getWithheld(id: string): Promise<ResponseOf<'listWithheld'>> {
    return this.call('listWithheld', { id });
  }

  /** Has the scan send and test some of what it withheld, which may change data. */
  allowWithheld(
    id: string,
    choice: Omit<InputOf<'allowWithheld'>, 'id'>,
  ): Promise<ResponseOf<'allowWithheld'>> {
    return this.call('allowWithheld', { ...choice, id });
  }

  getTargets(search: InputOf<'listScannedTargets'> = {}): Promise<ResponseOf<'listScannedTargets'>> {
    return this.call('listScannedTargets', search);
  }

  getActiveScans(): Promise<ResponseOf<'listActiveScans'>> {
    return this.call('listActiveScans', {});
  }

  getStatsOverview(project?: string): Promise<ResponseOf<'getScanStatistics'>> {
    return this.call('getScanStatistics', { project });
  }

  getFile(scanId: string, name: string): Promise<ResponseOf<'getScanFile'>> {
    return this.call('getScanFile', { id: scanId, name });
  }

  /** Yields until the scan is over, and resumes by itself when the connection is cut. */
  watch(
    scanId: string,
    { after, signal }: { after?: number; signal?: AbortSignal } = {},
  ): Promise<ResponseOf<'watchScan'>> {
    return this.call('watchScan', { id: scanId, after }, { signal });
  }
}
