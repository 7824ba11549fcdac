import { LIMITS } from '../../../shared/catalogue/limits.js';
import { inMebibytes } from '../../../shared/catalogue/units.js';
import { BadLines } from '../../../shared/readers/bad-lines.js';
import { decodeFile } from '../../../shared/readers/decode-file.js';
import { ParapetError } from '../../../shared/support/errors.js';
import { truncate } from '../../../shared/support/text.js';
import { assertHostLimit, formatTarget, InvalidTargetError, parseTarget, type Target } from '../target.js';
import type { ParsedLine } from './line.js';
import { readPlainList } from './plain.js';
import { findTable, readTable } from './table.js';

export interface TargetList {
  /** As written, without duplicates. */
  targets: string[];
  /** Notices about skipped lines, for the user. */
  notices: string[];
}

/** Reads a list of targets as people save it. One bad line refuses the whole list, by its number. */
export function parseTargetList(bytes: Buffer, name: string): TargetList {
  const lines = linesOf(bytes, name);
  const table = findTable(lines);
  const entries = table ? readTable(lines, table) : readPlainList(lines, /\.[ct]sv$/i.test(name));

  const found = new Map<string, { text: string; target: Target }>();
  const notices: string[] = [];
  const badLines = new BadLines();
  const assertFewEnough = (): void => assertHostLimit([...found.values()].map(({ target }) => target));

  const take = (entry: ParsedLine): string | undefined => {
    if ('problem' in entry) return entry.problem;
    if ('notice' in entry) {
      notices.push(`${name}, line ${entry.line}: ${entry.notice}`);
      return undefined;
    }
    if ('title' in entry) {
      notices.push(
        `${name}, line ${entry.line}: read as a title, not a target: ${truncate(entry.title, 60)}`,
      );
      return undefined;
    }
    try {
      const target = parseTarget(entry.target);
      const key = formatTarget(target);
      if (found.has(key)) return undefined;
      found.set(key, { text: entry.target, target });
      if (found.size % (LIMITS.hostsPerScan + 1) === 0) assertFewEnough();
      return undefined;
    } catch (error) {
      if (error instanceof InvalidTargetError) return error.message;
      throw error;
    }
  };

  for (const entry of entries) {
    const problem = take(entry);
    if (problem) badLines.add(entry.line, problem);
    if (badLines.areMany) break;
  }

  badLines.assertNone('line', (count) => `${name} has ${count}:`);
  if (found.size === 0)
    throw new ParapetError(`${name} holds no targets. List one host, URL or range a line.`);
  assertFewEnough();
  return { targets: [...found.values()].map(({ text }) => text), notices };
}

export function linesOf(bytes: Buffer, name: string): string[] {
  if (bytes.length > LIMITS.targetListBytes) {
    throw new ParapetError(
      `${name} is larger than ${inMebibytes(LIMITS.targetListBytes)}. Split it into several lists.`,
    );
  }
  const text = decodeFile(bytes);
  if (text.includes('\0')) {
    throw new ParapetError(
      `${name} is not a text file. Save a spreadsheet as CSV, or list one target a line.`,
    );
  }
  // Excel may name its delimiter on the first line, and old Windows tools end a file with Ctrl-Z.
  const body = text.endsWith('\x1a') ? text.slice(0, -1) : text;
  return body.replace(/^"?sep=."?/i, '').split(/\r*\n|\r/);
}
