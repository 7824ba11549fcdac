import { isAddress } from '../address.js';
import { isHostLike } from '../host-like.js';
import { tidy } from '../target.js';
import { isUnmistakable, type ParsedLine, withoutComment } from './line.js';

const SCHEME = /^"?https?:\/\//i;

/** Reads a list with no header: one or more targets a line. */
export function* readPlainList(lines: readonly string[], isSpreadsheet: boolean): Generator<ParsedLine> {
  const titleLines = countTitleLines(lines, isSpreadsheet);
  for (const [index, raw] of lines.entries()) {
    const line = index + 1;
    const items = splitLine(raw);
    if (index < titleLines) {
      if (items.length > 0) yield { line, title: items.join(', ') };
      continue;
    }

    const doubtful = items.length > 1 ? items.filter((item) => !isUnmistakable(item)) : [];
    const word = doubtful.length < items.length ? doubtful.find((item) => !/[.:]/.test(item)) : undefined;
    if (word === undefined) {
      for (const target of items) yield { line, target };
    } else {
      const fix = 'Put a host on a line of its own, or add a header row that names the target column.';
      yield { line, problem: `"${word.slice(0, 80)}" could be a host or a remark. ${fix}` };
    }
  }
}

/** Splits a line, or one cell of a table, into the targets it holds. */
export function splitLine(raw: string): string[] {
  const line = withoutComment(raw);
  if (!/[,;\s]/.test(line)) return tidy(line) === '' ? [] : [line];

  const items: string[] = [];
  const parts = line.split(/([,;\t])/);
  for (let at = 0; at < parts.length; at += 2) {
    const part = parts[at] ?? '';
    const previous = items.at(-1);
    if (previous !== undefined && continuesUrl(previous, parts[at - 1] ?? '', part)) {
      items[items.length - 1] = previous + parts[at - 1] + part;
    } else {
      items.push(part);
    }
  }
  return items.map(tidy).filter(Boolean).flatMap(splitOnSpaces);
}

/** Commas and semicolons are legal in a URL's path and query. */
function continuesUrl(previous: string, separator: string, part: string): boolean {
  if (separator === '\t' || /^(?:\s|$)/.test(part) || !hasPath(previous)) return false;
  if (SCHEME.test(part)) return /[?&][^&]*=https?:[^&]*$/i.test(previous);
  return previous.includes('?') || !beginsWithHost(part);
}

/** Whether a URL has a path or query. A CIDR's slash starts no path, and a closing quote ends one. */
function hasPath(text: string): boolean {
  return (
    /^[^/?]*(?:\/\/[^/?]*)?(?:\?|\/(?!\/))/.test(text) && !/^[\s"]*[\da-f.:]+\/[\d.]+\s*$|"$/i.test(text)
  );
}

/** After a URL, only what is plainly another target is one. The rest of a path must never be scanned as a host. */
function beginsWithHost(text: string): boolean {
  const [authority = ''] = tidy(text).split(/[/?\s]/);
  const host = authority.replace(/^\[(.*)\](?::\d+)?$|^([^:]*):\d+$|^([\d.]+)-[\d.]+$/, '$1$2$3');
  return SCHEME.test(text) || isAddress(host) || isHostLike(host);
}

function splitOnSpaces(item: string): string[] {
  const words = item.split(/\s+/);
  const isTarget = (word: string, at: number): boolean =>
    isUnmistakable(word) && (!hasPath(words[at - 1] ?? '') || beginsWithHost(word));
  return words.length > 1 && words.every(isTarget) ? words : [item];
}

/**
 * Lines above the first target count as a title only where the layout says so: in a spreadsheet, or
 * set off by a blank line, a colon or empty cells. Anywhere else they are reported as bad lines.
 */
function countTitleLines(lines: readonly string[], isSpreadsheet: boolean): number {
  const firstTarget = lines.slice(0, 10).findIndex((line) => splitLine(line).some(isUnmistakable));
  if (firstTarget < 1) return 0;

  const above = lines.slice(0, firstTarget).map(withoutComment);
  const written = above.filter((line) => splitLine(line).length > 0);
  const isProse = (line: string): boolean => /\p{L}[^,;\t]* \S|:$/u.test(line) && !line.includes('://');
  if (isSpreadsheet && written.length === 1 && /^[^.:]*$/.test(written.join())) return firstTarget;
  if (!written.every(isProse)) return 0;
  const isSetOff = lines[firstTarget - 1]?.trim() === '' || /[:,;]$/.test(above.at(-1) ?? '');
  return isSpreadsheet || isSetOff ? firstTarget : 0;
}
