import * as z from 'zod';
import { onlyFirstPages, type ReconSource } from './source.js';

const ROWS_A_PAGE = 5000;
const MAX_PAGES = 10;

const rowsSchema = z.array(z.array(z.string()));

export const wayback: ReconSource = {
  id: 'wayback',
  holds: 'captures',

  async *read(domain, client, signal) {
    const query = new URLSearchParams({
      url: domain,
      matchType: 'domain',
      output: 'json',
      fl: 'original,timestamp',
      collapse: 'urlkey',
      limit: String(ROWS_A_PAGE),
      showResumeKey: 'true',
    });
    let resume = '';
    for (let page = 0; page < MAX_PAGES; page++) {
      const response = await client.send({ path: `cdx/search/cdx?${query}${resume}`, signal });
      const [, ...rows] = client.parse(rowsSchema, response.body.toString().trim() || '[]');
      const key = rows.at(-2)?.length === 0 ? rows.pop()?.[0] : undefined;
      yield { captures: rows.flatMap(([url, timestamp]) => (url ? [{ url, timestamp }] : [])) };
      if (!key) return;
      // The key comes URL-encoded already.
      resume = `&resumeKey=${key.replace(/[&#]/g, encodeURIComponent)}`;
    }
    yield { bound: onlyFirstPages(MAX_PAGES) };
  },
};
