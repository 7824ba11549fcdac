import * as z from 'zod';
import type { InputFile } from '../../../shared/contracts/request.js';
import { parseBoundedJson } from '../../../shared/readers/parse-json.js';
import { ParapetError } from '../../../shared/support/errors.js';
import { truncate } from '../../../shared/support/text.js';

const MAX_DEPTH = 8;
const SCRIPT_URL =
  /^(?:https?:\/\/\S+|\.{0,2}\/(?![*/])[^\s"'();]+|(?:\/\/)?[\w@:./-]+\.[cm]?js(?:\?\S*)?)$/i;
const SOURCE_KEYS = ['content', 'source', 'code'];

const collectionSchema = z.union([z.array(z.unknown()), z.record(z.string(), z.unknown())]);

/** What a file of the user's holds: the URL of a script, or a script itself. */
export type ListedScript = { url: string } | { source: string; name: string | undefined };

/** Throws a `ParapetError` if the file is of no use. */
export function entriesOf({ name, content }: InputFile): ListedScript[] {
  const refusal = (problem: string): ParapetError => new ParapetError(`${truncate(name, 200)}: ${problem}`);
  const text = content.replace(/^\uFEFF/, '');
  if (text.trim() === '') throw refusal('the file is empty.');
  if (text.includes('\0\0')) throw refusal('the file is not text.');

  const isNamedJson = /\.json$/i.test(name);
  const json = isNamedJson || /^\s*[[{]/.test(text) ? parseBoundedJson(text) : undefined;
  if (json === undefined && !isNamedJson) return [{ source: text, name: undefined }];
  if (json === undefined) throw refusal('Invalid JSON: Please upload a valid JSON file');
  if (!collectionSchema.safeParse(json).success)
    throw refusal('Invalid Content: File must contain a JSON object or array');
  const entries = entriesIn(json, undefined, 0);
  if (entries.length === 0) throw refusal('it holds neither the URL nor the source of a script.');
  return entries;
}

function entriesIn(value: unknown, key: string | undefined, depth: number): ListedScript[] {
  if (typeof value === 'string') {
    const text = value.trim();
    if (text.length <= 4096 && SCRIPT_URL.test(text)) return [{ url: text }];
    // Text without any of these characters is a title or a note, not code.
    return /[=(;{]|\/[/*]/.test(text) ? [{ source: value, name: key }] : [];
  }
  const collection = depth < MAX_DEPTH ? collectionSchema.safeParse(value).data : undefined;
  if (!collection) return [];
  if (Array.isArray(collection)) return collection.flatMap((item) => entriesIn(item, undefined, depth + 1));

  const source = SOURCE_KEYS.map((name) => collection[name]).find((item) => typeof item === 'string');
  const name = [collection.name, collection.url, key].find((item) => typeof item === 'string');
  if (source !== undefined) return [{ source, name }];
  const members = typeof collection.url === 'string' ? { url: collection.url } : collection;
  return Object.entries(members).flatMap(([member, item]) => entriesIn(item, member, depth + 1));
}
