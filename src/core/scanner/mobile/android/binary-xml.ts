import { BadApp } from '../limits.js';
import {
  type Chunk,
  childrenOf,
  chunkAt,
  type ResourceValue,
  STRING_POOL,
  StringPool,
  typedValue,
} from './chunks.js';

const [DOCUMENT, START, END, TEXT, RESOURCE_IDS] = [0x0003, 0x0102, 0x0103, 0x0104, 0x0180];
const MAX_DEPTH = 100;
const MAX_CHARACTERS = 16_000_000;

/** Android knows its own attributes by these numbers alone, and obfuscators remove or swap their names. */
const ATTRIBUTE_NAMES = new Map([
  [0x01010003, 'name'],
  [0x01010006, 'permission'],
  [0x01010007, 'readPermission'],
  [0x01010008, 'writePermission'],
  [0x01010009, 'protectionLevel'],
  [0x0101000e, 'enabled'],
  [0x0101000f, 'debuggable'],
  [0x01010010, 'exported'],
  [0x01010024, 'value'],
  [0x01010027, 'scheme'],
  [0x01010028, 'host'],
  [0x0101020c, 'minSdkVersion'],
  [0x0101021c, 'versionName'],
  [0x01010270, 'targetSdkVersion'],
  [0x0101027f, 'backupAgent'],
  [0x01010280, 'allowBackup'],
  [0x010104eb, 'fullBackupContent'],
  [0x010104ec, 'usesCleartextTraffic'],
  [0x01010527, 'networkSecurityConfig'],
  [0x0101063e, 'dataExtractionRules'],
]);

export interface Element {
  name: string;
  /** Android's own are named `android:…`. */
  attributes: Map<string, ResourceValue>;
  children: Element[];
  text: string;
}

export function isBinaryXml(bytes: Buffer): boolean {
  return bytes.length >= 8 && bytes.readUInt32LE(0) === 0x00080000 + DOCUMENT;
}

export function childrenNamed(parent: Element | undefined, name: string): Element[] {
  return parent?.children.filter((child) => child.name === name) ?? [];
}

/** Gives the root element. */
export function parseBinaryXml(bytes: Buffer): Element {
  if (/^\s*</.test(bytes.toString('utf8', 0, 20))) throw new BadApp('is plain XML, which no built app has');
  const document = elementNamed('');
  const open = [document];
  let strings: StringPool | undefined;
  let ids: Buffer = Buffer.alloc(0);
  let characters = 0;
  const counted = <Read extends ResourceValue>(value: Read): Read => {
    characters += typeof value === 'string' ? value.length : 0;
    if (characters > MAX_CHARACTERS) throw new BadApp('holds too much text');
    return value;
  };

  for (const chunk of childrenOf(chunkAt(bytes, 0))) {
    const body = chunk.bytes.subarray(chunk.headerSize);
    const parent = open.at(-1) ?? document;
    if (chunk.type === STRING_POOL) strings ??= new StringPool(chunk);
    else if (chunk.type === RESOURCE_IDS) ids = body;
    else if (chunk.type === END) open.pop();
    else if (chunk.type === TEXT && strings) parent.text += counted(strings.at(body.readUInt32LE(0)));
    else if (chunk.type === START && strings) {
      const element = elementNamed(counted(strings.at(body.readUInt32LE(4))));
      for (const [name, value] of attributesOf(chunk, strings, ids))
        element.attributes.set(counted(name), counted(value));
      parent.children.push(element);
      if (open.push(element) > MAX_DEPTH) throw new BadApp('is nested too deeply');
    }
  }
  const [root] = document.children;
  if (!root) throw new BadApp('is damaged');
  return root;
}

function elementNamed(name: string): Element {
  return { name, attributes: new Map(), children: [], text: '' };
}

function* attributesOf(chunk: Chunk, strings: StringPool, ids: Buffer): Generator<[string, ResourceValue]> {
  const body = chunk.bytes.subarray(chunk.headerSize);
  const [start, size, count] = [body.readUInt16LE(8), body.readUInt16LE(10), body.readUInt16LE(12)];
  if (count > 0 && size < 20) throw new BadApp('is damaged');
  for (let at = start; at < start + count * size; at += size) {
    const index = body.readUInt32LE(at + 4);
    const known = 4 * index < ids.length ? ATTRIBUTE_NAMES.get(ids.readUInt32LE(4 * index)) : undefined;
    const name = known ? `android:${known}` : strings.at(index).replace(/^android:/, '');
    yield [name, typedValue(body.readUInt8(at + 15), body.readUInt32LE(at + 16), strings)];
  }
}
