import { BadFile } from '../../../shared/readers/problems.js';
import { linesOf, type Text } from '../../../shared/readers/text.js';
import { isCve } from '../advisory.js';
import type { FeedEntries } from '../stored.js';
import { assertHasEntries, type ParsedFeed, timestampOf } from './parsed-feed.js';

export const EPSS_HEADER = /^"?cve"?,\s*"?epss"?,\s*"?percentile\b/im;

const MAX_SCORES = 2_000_000;

/** No program but FIRST's writes this file, so a row that is not valid shows that it was damaged. */
export async function readEpss(file: Text): Promise<ParsedFeed> {
  const entries = new Map<string, FeedEntries['epss']>();
  let date: string | undefined;
  let number = 0;
  for await (const line of linesOf(file)) {
    number++;
    const [id = '', ...cells] = line.split(',').map((cell) => cell.replaceAll('"', '').trim());
    if (id.startsWith('#')) date = timestampOf(/score_date:([\w:.+-]+)/.exec(line)?.[1] ?? '') ?? date;
    if (id.startsWith('#') || /^[\s,]*$/.test(line) || EPSS_HEADER.test(line)) continue;

    const [chance, percentile] = [shareIn(cells[0]), shareIn(cells[1])];
    if (!isCve(id) || chance === undefined || percentile === undefined)
      throw new BadFile(`its line ${number} is not a CVE and two numbers from 0 to 1`);
    if (entries.set(id, [chance, percentile]).size > MAX_SCORES) throw new BadFile('it has too many rows');
  }
  assertHasEntries(entries);
  return { feed: 'epss', entries, date, skipped: 0 };
}

function shareIn(cell = ''): number | undefined {
  const share = /^\d*\.?\d+(?:e-\d+)?$/i.test(cell) ? Number(cell) : Number.NaN;
  return share <= 1 ? share : undefined;
}
