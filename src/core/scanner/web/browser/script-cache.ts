import { type HttpResponse, headerValues } from '../../../platform/net/http-message.js';
import { isStaticFile } from '../../../platform/net/writes/url-signs.js';
import { MEBIBYTE } from '../../../shared/catalogue/units.js';
import type { Notebook } from '../../engine/notebook.js';

const MAX_BYTES = 48 * MEBIBYTE;
/** What an entry costs besides its body. */
const ENTRY_BYTES = 4096;

const cachesByScan = new WeakMap<Notebook, ScriptCache>();

export function scriptCacheOf({ notes }: { notes: Notebook }): ScriptCache {
  const cache = cachesByScan.get(notes) ?? new ScriptCache();
  cachesByScan.set(notes, cache);
  return cache;
}

/** The scripts and styles that a scan's tabs share. Those that were used longest ago make room. */
export class ScriptCache {
  private readonly responses = new Map<string, HttpResponse>();
  private bytes = 0;

  get({ href }: URL): HttpResponse | undefined {
    const response = this.responses.get(href);
    if (response && this.responses.delete(href)) this.responses.set(href, response);
    return response;
  }

  keep(response: HttpResponse): void {
    if (!isReusable(response) || this.responses.has(response.url.href)) return;
    this.responses.set(response.url.href, response);
    this.bytes += response.body.length + ENTRY_BYTES;
    for (const [href, { body }] of this.responses) {
      if (this.bytes <= MAX_BYTES) break;
      this.responses.delete(href);
      this.bytes -= body.length + ENTRY_BYTES;
    }
  }
}

/** A script that a program writes may hold a token for one page, and then says that it is not to be stored. */
function isReusable(response: HttpResponse): boolean {
  const isFresh =
    isStaticFile(response.url) || !/no-store/i.test(headerValues(response, 'cache-control').join());
  return response.status === 200 && response.cut === null && isFresh;
}
