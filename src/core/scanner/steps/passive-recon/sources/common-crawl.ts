import * as z from 'zod';
import { ExternalError } from '../../../../platform/external/errors.js';
import type { SourceClient } from '../../../../platform/external/sources.js';
import { onlyFirstPages, type ReconSource } from './source.js';

const MAX_PAGES = 4;
const MAX_BYTES = 32 * 1024 * 1024;

const crawlSchema = z.object({ 'cdx-api': z.url({ protocol: /^https?$/ }) });
const crawlsSchema = z.tuple([crawlSchema], z.unknown());
const pagesSchema = z.object({ pages: z.int() });
const captureSchema = z.object({ url: z.string(), timestamp: z.string().optional() });

/** The newest crawl only. The Wayback Machine covers older ones. */
export const commonCrawl: ReconSource = {
  id: 'commoncrawl',
  holds: 'captures',

  async *read(domain, client, signal) {
    const list = await client.send({ path: 'collinfo.json', signal });
    const [newest] = client.parse(crawlsSchema, list.body.toString());
    const search = `${newest['cdx-api']}?${new URLSearchParams({ url: `*.${domain}`, output: 'json' })}`;

    const count = await textOf(`${search}&showNumPages=true`, client, signal);
    const pages = count === '' ? 0 : client.parse(pagesSchema, count).pages;
    for (let page = 0; page < Math.min(pages, MAX_PAGES); page++) {
      const text = await textOf(`${search}&fl=url,timestamp&page=${page}`, client, signal);
      const lines = text.split('\n').filter((line) => line.trim() !== '');
      yield { captures: lines.map((line) => client.parse(captureSchema, line)) };
    }
    if (pages > MAX_PAGES) yield { bound: onlyFirstPages(MAX_PAGES) };
  },
};

/** It answers 404 when it has no captures. Any other 404 means that the index is not there. */
async function textOf(path: string, client: SourceClient, signal: AbortSignal): Promise<string> {
  try {
    return (await client.send({ path, maxBytes: MAX_BYTES, signal })).body.toString().trim();
  } catch (error) {
    if (error instanceof ExternalError && error.status === 404 && /no captures/i.test(error.message))
      return '';
    throw error;
  }
}
