import { BadFile } from '../../../shared/readers/problems.js';
import { truncate } from '../../../shared/support/text.js';
import type { NvdRecord } from '../nvd-store.js';
import type { FeedSnapshot } from '../stored.js';

const MAX_REFERENCES = 8;
const MAX_DESCRIPTION_LENGTH = 4000;

export interface NvdPage {
  feed: 'nvd';
  records: NvdRecord[];
  date: string | undefined;
  /** How many records the page holds, read or not, and how many its query has. */
  size: number;
  total: number | undefined;
}

/** What one file or response holds. */
export type ParsedFeed = (FeedSnapshot | NvdPage) & { skipped: number };

/** A feed that is replaced by nothing would make every scan look clean. */
export function assertHasEntries(entries: ReadonlyMap<string, unknown>): void {
  if (entries.size === 0) throw new BadFile('it holds no entry that can be used');
}

/** NVD leaves out the zone, which is UTC. */
export function timestampOf(text: string): string | undefined {
  if (!/^\d{4}-\d\d-\d\d/.test(text)) return undefined;
  const time = Date.parse(/T[\d:.]+$/.test(text) ? `${text}Z` : text);
  return Number.isNaN(time) ? undefined : new Date(time).toISOString();
}

export function cweNumbers(names: readonly string[]): number[] {
  return [...new Set(names.flatMap((name) => /^CWE-(\d{1,6})$/.exec(name)?.[1] ?? []).map(Number))];
}

export function someLinks(urls: readonly string[]): string[] {
  return [...new Set(urls)].filter((url) => /^https?:\/\/\S{1,500}$/.test(url)).slice(0, MAX_REFERENCES);
}

export function prose(text: string): string {
  return truncate(text, MAX_DESCRIPTION_LENGTH);
}

/** Fit to be a key in the store. */
export function isName(text: string): boolean {
  return /^[\x21-\x7e]{1,200}$/.test(text);
}
