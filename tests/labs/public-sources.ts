import { vi } from 'vitest';
import { type Handler, type MockResponse, site, typed } from './servers.js';

// Mocks of the public sources. They follow the sources' documentation, and cannot show more than that.

const PAGE = 2;

export function json(value: unknown): MockResponse {
  return typed('application/json', JSON.stringify(value));
}

export interface Holdings {
  crtsh?: string[];
  certspotter?: string[];
  wayback?: string[];
  commoncrawl?: string[];
  /** By domain. */
  rdap?: Record<string, unknown>;
}

/** One server for them all, to which scans that are submitted from now on are pointed. */
export async function publicSources(holdings: Holdings = {}) {
  const { crtsh = [], certspotter = [], wayback = [], commoncrawl = [] } = holdings;
  const pages: Record<string, MockResponse | Handler> = {
    // It cuts the matching names at 10,000, and then groups them by certificate. A subject is one name more.
    '/crtsh/': () => {
      let left = 10_000;
      const rows = crtsh.map((names, id) => {
        const result_count = Math.min(left, names.split('\n').length + 1);
        left -= result_count;
        return { id, name_value: names, common_name: names.split('\n')[0], result_count };
      });
      return json(rows.filter(({ result_count }) => result_count > 0));
    },

    '/certspotter/v1/issuances': ({ searchParams: query }) => {
      const all = certspotter.map((name, id) => ({
        id: `${id}`,
        dns_names: query.has('expand') ? [name] : undefined,
      }));
      const from = Number(query.get('after') ?? -1) + 1;
      return json(all.slice(from, from + PAGE));
    },

    '/wayback/cdx/search/cdx': ({ searchParams: query }) => {
      if (wayback.length === 0) return typed('application/json', '');
      const key = /^test,shop\)\/ (\d+)$/.exec(query.get('resumeKey') ?? 'test,shop)/ 0');
      if (!key) return { status: 400 };
      const from = Number(key[1]);
      const rows = wayback.slice(from, from + PAGE).map((url) => [url, '20190304050607']);
      const more = from + PAGE < wayback.length ? [[], [`test%2Cshop%29%2F+${from + PAGE}`]] : [];
      return json([['original', 'timestamp'], ...rows, ...more]);
    },

    '/commoncrawl/collinfo.json': () =>
      json(['new', 'old'].map((id) => ({ id, 'cdx-api': `${lab.origin}/commoncrawl/${id}-index` }))),
    '/commoncrawl/new-index': ({ searchParams: query }) => {
      if (commoncrawl.length === 0) return { status: 404, body: '{"message": "No Captures found"}' };
      if (query.has('showNumPages')) return json({ pages: Math.ceil(commoncrawl.length / PAGE) });
      const from = Number(query.get('page')) * PAGE;
      const lines = commoncrawl
        .slice(from, from + PAGE)
        .map((url) => JSON.stringify({ url, timestamp: '20240101000000' }));
      return lines.length > 0 ? typed('text/x-ndjson', `${lines.join('\n')}\n`) : { status: 400 };
    },

    '/rdap/dns.json': () => json({ services: [[['test'], [`${lab.origin}/registry/`]]] }),
    '*': ({ pathname }) => {
      const entry = holdings.rdap?.[pathname.replace('/registry/domain/', '')];
      return entry ? json(entry) : { status: 404 };
    },
  };
  const lab = await site(pages);
  for (const id of ['crtsh', 'certspotter', 'wayback', 'commoncrawl', 'rdap'])
    vi.stubEnv(`PARAPET_${id.toUpperCase()}_BASE_URL`, `${lab.origin}/${id}`);
  return Object.assign(lab, { pages });
}
