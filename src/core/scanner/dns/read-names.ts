import { linesOf, parseTargetList } from '../../platform/net/target-list/index.js';
import { withoutComment } from '../../platform/net/target-list/line.js';
import { findTable } from '../../platform/net/target-list/table.js';
import { stringsIn } from '../../shared/contracts/upload.js';
import { parseJson } from '../../shared/readers/parse-json.js';
import { ParapetError } from '../../shared/support/errors.js';

/** The entries of a list of subdomains: plain lines, a table with a header, or JSON as it is uploaded. */
export function readNames(bytes: Buffer, file: string): string[] {
  const lines = linesOf(bytes, file);
  const text = lines.join('\n').trim();
  let entries: string[];
  if (/^[[{]/.test(text) || /\.json$/i.test(file)) {
    const json = parseJson(text);
    if (json === undefined)
      throw new ParapetError(`${file} is not valid JSON. Fix it, or list one name a line.`);
    entries = stringsIn(json).texts;
  } else {
    // A word list may well start with "host" or "domain", which alone is no header.
    const isTable = /\.[ct]sv$/i.test(file) && findTable(lines) !== undefined;
    entries = isTable ? parseTargetList(bytes, file).targets : linesOfNames(text);
  }
  if (entries.length === 0) throw new ParapetError(`${file} holds no names. List one on each line.`);
  return entries;
}

/** Tools write a name first, and then its addresses or its source. */
export function linesOfNames(text: string): string[] {
  return text
    .split(/\r\n?|\n/)
    .map((line) => (/^[\w.-]*$/.test(line) ? line : firstField(line)))
    .filter((entry) => entry !== '');
}

function firstField(line: string): string {
  const [field = ''] = withoutComment(line.replace(/[\u200b\ufeff]/g, '')).split(/[,;\s]/);
  return field.replace(/^"(.*)"$/, '$1');
}
