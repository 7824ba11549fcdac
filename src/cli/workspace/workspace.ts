import type { Api } from '../../core/api/context.js';
import { isCombined } from '../../core/results/formats/export/common/statements.js';
import type { ReportSources } from '../../core/results/formats/export/render.js';
import { MAX_PER_PAGE } from '../../core/shared/contracts/api/index.js';
import type { ScanUpdate } from '../../core/shared/contracts/events.js';

/** Where commands work: the data folder, or a server. They do not know which. */
export interface Workspace extends Api {
  /** The server's URL, if it is one. */
  server: string | undefined;
  /** Runs a pending scan to its end. The signal cancels it. */
  run(scanId: string, signal: AbortSignal): AsyncIterable<ScanUpdate>;
  /** Leaves a pending scan to run in the background. */
  detach(scanId: string): Promise<void>;
  close(): Promise<void>;
}

export function sourcesOf(api: Api): ReportSources {
  return {
    async attachment(id) {
      const chunks: Uint8Array[] = [];
      for await (const chunk of (await api.call('getAttachment', { id })).content)
        chunks.push(Buffer.from(chunk));
      return Buffer.concat(chunks);
    },
    draft: (report) =>
      api.call('getDraft', isCombined(report) ? { project: report.scan.id } : { scan_id: report.scan.id }),
    events: (id) => api.call('watchScan', { id, follow: false }),
  };
}

/** The items of every page, or the first `max`. One that moves to a later page meanwhile is given once. */
export async function everyPage<Item extends { id: string }>(
  read: (paging: { page: number; limit: number }) => Promise<Item[]>,
  max = Infinity,
): Promise<Item[]> {
  const items = new Map<string, Item>();
  const limit = Math.min(max, MAX_PER_PAGE);
  for (let page = 1; items.size < max; page++) {
    const some = await read({ page, limit });
    for (const item of some) items.set(item.id, item);
    if (some.length < limit) break;
  }
  return [...items.values()].slice(0, max);
}
