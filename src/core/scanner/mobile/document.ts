import { formatNumber } from '../../shared/catalogue/units.js';
import { truncate } from '../../shared/support/text.js';
import { maskCredentials } from '../secrets/credentials.js';
import type { Archive } from './archive.js';
import { APP_LIMITS, BadApp } from './limits.js';

/** Parses one entry. Any error of the parser is reported as a damaged file. */
export async function readDocument<Result>(
  archive: Archive,
  name: string,
  parse: (bytes: Buffer) => Result,
  maxBytes: number = APP_LIMITS.documentBytes,
): Promise<Result> {
  const bytes = await archive.read(name, maxBytes);
  try {
    return parse(bytes);
  } catch (error) {
    if (error instanceof BadApp) throw new BadApp(`${truncate(name, 100)} ${error.message}`);
    throw new BadApp(`${truncate(name, 100)} is damaged`);
  }
}

const MAX_NAME_LENGTH = 200;

/** Text from an app, made safe to store. */
export function shown(text: string): string {
  return truncate(maskCredentials(text.slice(0, 4 * MAX_NAME_LENGTH)).masked, MAX_NAME_LENGTH);
}

/** Refuses a list that no real app has, since a truncated list would look complete. */
export function bounded<Item>(items: Item[], what: string): Item[] {
  if (items.length <= APP_LIMITS.listed) return items;
  throw new BadApp(`it has more than ${formatNumber(APP_LIMITS.listed)} ${what}`);
}

export function checkedId(id: unknown, what: string): string {
  if (typeof id === 'string' && /^(?=.*[a-z])\w[\w.-]{0,254}$/i.test(id)) return id;
  throw new BadApp(`it has no valid ${what}`);
}
