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

const [PACKAGE, TYPE] = [0x0200, 0x0201];
const [SPARSE, SHORT_OFFSETS] = [0x01, 0x02];
const [COMPLEX, COMPACT] = [0x01, 0x08];
const MAX_VARIANTS = 20_000;
const MAX_HOPS = 8;

/** The resources of one type, for one language, screen or API level. */
interface Variant {
  chunk: Chunk;
  isDefault: boolean;
  keys: StringPool;
}

/** `resources.arsc`, which turns a manifest's `@xml/…` and `@bool/…` into files and values. */
export class Resources {
  private readonly strings: StringPool;
  /** By the upper half of a resource's id. The default comes first. */
  private readonly types = new Map<number, Variant[]>();
  private readonly known = new Map<number, ResourceValue>();
  private variants = 0;

  constructor(bytes: Buffer) {
    let strings: StringPool | undefined;
    for (const chunk of childrenOf(chunkAt(bytes, 0))) {
      if (chunk.type === STRING_POOL) strings ??= new StringPool(chunk);
      else if (chunk.type === PACKAGE) this.addPackage(chunk);
    }
    if (!strings) throw new BadApp('is damaged');
    this.strings = strings;
  }

  /** Undefined where a reference leads nowhere. */
  resolve(value: ResourceValue): ResourceValue {
    let reached = value;
    for (let hops = 0; typeof reached === 'object'; hops++) {
      if (hops === MAX_HOPS) return undefined;
      const id = reached.reference;
      if (!this.known.has(id)) this.known.set(id, this.lookUp(id));
      reached = this.known.get(id);
    }
    return reached;
  }

  /** Every string, and the default ones again with their names, which may mark it as a secret. */
  *texts(): Generator<string> {
    for (const text of this.strings) yield `"${text}"\n`;
    for (const { chunk, keys, isDefault } of [...this.types.values()].flat()) {
      for (let slot = 0; isDefault && slot < chunk.bytes.readUInt32LE(12); slot++) {
        const entry = this.entryIn(chunk, slot);
        if (typeof entry?.value === 'string') yield `${keys.at(entry.key)}="${entry.value}"\n`;
      }
    }
  }

  private addPackage(owner: Chunk): void {
    const keys = new StringPool(chunkAt(owner.bytes, owner.bytes.readUInt32LE(276)));
    for (const chunk of childrenOf(owner)) {
      if (chunk.type !== TYPE) continue;
      if (++this.variants > MAX_VARIANTS) throw new BadApp('holds too many kinds of resources');
      const type = owner.bytes.readUInt8(8) * 0x100 + chunk.bytes.readUInt8(8);
      const isDefault = chunk.bytes.subarray(24, chunk.headerSize).every((byte) => byte === 0);
      const variants = this.types.get(type) ?? [];
      variants.splice(isDefault ? 0 : variants.length, 0, { chunk, isDefault, keys });
      this.types.set(type, variants);
    }
  }

  private lookUp(id: number): ResourceValue {
    for (const { chunk } of this.types.get(id >>> 16) ?? []) {
      const slot = slotOf(chunk, id & 0xffff);
      const entry = slot === undefined ? undefined : this.entryIn(chunk, slot);
      if (entry) return entry.value;
    }
    return undefined;
  }

  private entryIn(chunk: Chunk, slot: number): { key: number; value: ResourceValue } | undefined {
    const offset = offsetOf(chunk, slot);
    if (offset === undefined) return undefined;
    const { bytes } = chunk;
    const at = bytes.readUInt32LE(16) + offset;
    const [first, flags, word] = [
      bytes.readUInt16LE(at),
      bytes.readUInt16LE(at + 2),
      bytes.readUInt32LE(at + 4),
    ];
    if (flags & COMPACT) return { key: first, value: typedValue(flags >> 8, word, this.strings) };
    if (flags & COMPLEX) return undefined;
    const data = at + first;
    return {
      key: word,
      value: typedValue(bytes.readUInt8(data + 3), bytes.readUInt32LE(data + 4), this.strings),
    };
  }
}

/** A sparse chunk lists only the entries that it has, in order. */
function slotOf({ bytes, headerSize }: Chunk, index: number): number | undefined {
  const count = bytes.readUInt32LE(12);
  if (!(bytes.readUInt8(9) & SPARSE)) return index < count ? index : undefined;
  for (let [low, high] = [0, count - 1]; low <= high; ) {
    const middle = Math.floor((low + high) / 2);
    const found = bytes.readUInt16LE(headerSize + 4 * middle);
    if (found === index) return middle;
    if (found < index) low = middle + 1;
    else high = middle - 1;
  }
  return undefined;
}

function offsetOf({ bytes, headerSize }: Chunk, slot: number): number | undefined {
  const flags = bytes.readUInt8(9);
  if (flags & SPARSE) return 4 * bytes.readUInt16LE(headerSize + 4 * slot + 2);
  const width = flags & SHORT_OFFSETS ? 2 : 4;
  const offset = bytes.readUIntLE(headerSize + width * slot, width);
  if (offset === 2 ** (8 * width) - 1) return undefined;
  return width === 2 ? 4 * offset : offset;
}
