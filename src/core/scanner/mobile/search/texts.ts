import { type Element, isBinaryXml, parseBinaryXml } from '../android/binary-xml.js';
import { RESOURCE_TABLE } from '../android/entries.js';
import { Resources } from '../android/resources.js';
import type { Archive } from '../archive.js';
import { isBinaryPropertyList, parsePropertyList, textsOfPropertyList } from '../ios/property-list.js';
import { APP_LIMITS } from '../limits.js';
import { isHermesBytecode, textsOfHermes } from './hermes.js';
import { printableRuns } from './printable-runs.js';

/** The text of an entry, in pieces. Formats that hide their strings, or pair them with names, are decoded. */
export async function* textsOf(archive: Archive, name: string): AsyncGenerator<string> {
  const isSmall = archive.sizeOf(name) <= APP_LIMITS.documentBytes;
  const start = await archive.startOf(name, isSmall ? APP_LIMITS.documentBytes : 8);
  const whole = async (): Promise<Buffer> => (isSmall ? start : archive.read(name, APP_LIMITS.tableBytes));

  if (name === RESOURCE_TABLE) return yield* new Resources(await whole()).texts();
  if (isHermesBytecode(start)) return yield* textsOfHermes(await whole());
  const decoded = isSmall ? decode(name, start) : undefined;
  yield* decoded ?? printableRuns(isSmall ? [start] : archive.chunksOf(name));
}

/** What does not parse is searched as it is. */
function decode(name: string, bytes: Buffer): Iterable<string> | undefined {
  try {
    if (isBinaryXml(bytes)) return textsOfElement(parseBinaryXml(bytes));
    const isPropertyList = isBinaryPropertyList(bytes) || name.endsWith('.plist');
    return isPropertyList ? textsOfPropertyList(parsePropertyList(bytes)) : undefined;
  } catch {
    return undefined;
  }
}

function* textsOfElement({ attributes, children, text }: Element): Generator<string> {
  for (const [name, value] of attributes) {
    const key = name === 'android:value' ? attributes.get('android:name') : name;
    if (typeof value === 'string') yield `${key}="${value}"\n`;
  }
  if (text !== '') yield `"${text}"\n`;
  for (const child of children) yield* textsOfElement(child);
}
