import type { InputOf, ReplyOf, ScanOrder } from '../../shared/contracts/api/index.js';
import { ApiClient } from './api-client.js';

/** The scanner service: its paths under `/scan`. `call` makes any other call. */
export class ScannerClient extends ApiClient {
  getAvailableSteps(): Promise<ReplyOf<'listSteps'>> {
    return this.call('listSteps', {});
  }

  startScan(order: ScanOrder): Promise<ReplyOf<'startJob'>> {
    return this.call('startJob', order);
  }

  getStatus(jobId: string): Promise<ReplyOf<'getJobStatus'>> {
    return this.call('getJobStatus', { id: jobId });
  }

  getResults(jobId: string): Promise<ReplyOf<'getResults'>> {
    return this.call('getResults', { id: jobId });
  }

  getDirectResults(id: string): Promise<ReplyOf<'getDirectResults'>> {
    return this.call('getDirectResults', { id });
  }

  getWithheld(id: string): Promise<ReplyOf<'listWithheld'>> {
    return this.call('listWithheld', { id });
  }

  /** Has the scan send and test some of what it withheld, which may change data. */
  allowWithheld(id: string, choice: Omit<InputOf<'allowWithheld'>, 'id'>): Promise<ReplyOf<'allowWithheld'>> {
    return this.call('allowWithheld', { ...choice, id });
  }

  getTargets(search: InputOf<'listScannedTargets'> = {}): Promise<ReplyOf<'listScannedTargets'>> {
    return this.call('listScannedTargets', search);
  }

  getActiveScans(): Promise<ReplyOf<'listActiveScans'>> {
    return this.call('listActiveScans', {});
  }

  getStatsOverview(project?: string): Promise<ReplyOf<'getScanStatistics'>> {
    return this.call('getScanStatistics', { project });
  }

  getFile(scanId: string, name: string): Promise<ReplyOf<'getScanFile'>> {
    return this.call('getScanFile', { id: scanId, name });
  }

  /** Yields until the scan is over, and resumes by itself when the connection is cut. */
  watch(
    scanId: string,
    { after, signal }: { after?: number; signal?: AbortSignal } = {},
  ): Promise<ReplyOf<'watchScan'>> {
    return this.call('watchScan', { id: scanId, after }, { signal });
  }
}
