import { queryOf } from '../../../../platform/net/query.js';
import { shapeOf, shapeOfPart } from '../../../web/pages/shape.js';
import type { RequestTemplate } from '../../../web/requests/request-template.js';

const MAX_READS = { ofShape: 3, ofEnding: 4, ofPath: 25, ofQueryNames: 12 };

/** A check of access is written once for a route, so a few reads of each stand for the rest. */
export class Samples {
  private readonly counts = new Map<string, number>();

  take({ url: href, body }: Pick<RequestTemplate, 'url' | 'body'>): boolean {
    const url = new URL(href);
    const segments = url.pathname.split('/').map(shapeOfPart);
    const path = segments.join('/');
    const names = [...new Set(queryOf(url).keys())].sort();
    const kinds: [string, number][] = [
      [`${shapeOf(url)} ${shapeOfPart(JSON.stringify(body).slice(0, 2000))}`, MAX_READS.ofShape],
    ];
    if (names.length > 0)
      kinds.push([`? ${path}`, MAX_READS.ofPath], [`? ${path} ${names}`, MAX_READS.ofQueryNames]);
    // The same page of many records whose names are words.
    else if (segments.length > 3)
      kinds.push([`${segments.length} ${segments.slice(-2)} ${JSON.stringify(body)}`, MAX_READS.ofEnding]);
    if (kinds.some(([kind, limit]) => (this.counts.get(kind) ?? 0) >= limit)) return false;
    for (const [kind] of kinds) this.counts.set(kind, (this.counts.get(kind) ?? 0) + 1);
    return true;
  }
}
