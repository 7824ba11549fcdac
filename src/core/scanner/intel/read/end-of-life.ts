import { list, object, text } from '../../../shared/readers/loose.js';
import { parseYaml } from '../../../shared/readers/parse-yaml.js';
import { BadFile } from '../../../shared/readers/problems.js';
import type { Cycle } from '../end-of-life.js';
import { assertHasEntries, isName, type ParsedFeed, timestampOf } from './parsed-feed.js';

const responseSchema = object({
  generated_at: text,
  total: text,
  result: list(object({ name: text, releases: list(object({ name: text, isEol: text, eolFrom: text })) })),
});

const pageSchema = object({ permalink: text, releases: list(object({ releaseCycle: text, eol: text })) });

/** The API's list of all products, or its response for one. */
export function readEndOfLife(document: unknown): ParsedFeed {
  const { generated_at, total, result } = responseSchema.parse(document);
  const products = result.map(({ name, releases }): [string, Cycle[]] => [
    name,
    releases.map((release) => cycleOf(release.name, release.eolFrom || release.isEol)),
  ]);
  return { ...feedOf(products, total === ''), date: timestampOf(generated_at) };
}

/** One of the site's source files, whose front matter holds a product's cycles. */
export function readEndOfLifePage(page: string): ParsedFeed {
  const frontMatter = /^---\s*\n(.*?)\n---\s*$/ms.exec(page)?.[1];
  if (frontMatter === undefined) throw new BadFile('its front matter has no end');
  const { permalink, releases } = pageSchema.parse(textsIn(frontMatter));
  const cycles = releases.map(({ releaseCycle, eol }) => cycleOf(releaseCycle, eol));
  return feedOf([[permalink.replace(/^\//, ''), cycles]], true);
}

function textsIn(yaml: string): unknown {
  try {
    // Every value as text, or the cycle 1.10 would be 1.1.
    return parseYaml(yaml, { schema: 'failsafe' });
  } catch {
    throw new BadFile('its front matter is not valid YAML');
  }
}

function cycleOf(name: string, end: string): Cycle {
  return { name, ends: timestampOf(end)?.slice(0, 10) ?? end === 'true' };
}

function feedOf(products: readonly [string, Cycle[]][], isPart: boolean): ParsedFeed {
  const entries = new Map(products.filter(([name, cycles]) => isName(name) && cycles.length > 0));
  assertHasEntries(entries);
  return { feed: 'endoflife', entries, date: undefined, isPart, skipped: products.length - entries.size };
}
