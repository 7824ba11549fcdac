import fc from 'fast-check';

/** `FUZZ_SEED` and `FUZZ_FACTOR` turn the fixed run into a longer search. */
export function seeded(runs: number): fc.Parameters<any> {
  const { FUZZ_SEED = 1, FUZZ_FACTOR = 1 } = process.env;
  return { seed: Number(FUZZ_SEED), numRuns: runs * Number(FUZZ_FACTOR) };
}

const EDGE_BYTES = [[0], [0xff], [0x80], [0xff, 0xff, 0xff, 0xff], [0, 0, 0, 0], [0xff, 0xff, 0xff, 0x7f]];

/** Sound samples, damaged in a few places. Random bytes alone would never get past a parser's first line. */
export function damaged(samples: (string | Buffer)[], words: string[] = []): fc.Arbitrary<Buffer> {
  const insertion = fc.oneof(
    fc.uint8Array({ maxLength: 3 }).map((bytes) => Buffer.from(bytes)),
    fc.constantFrom(...[...EDGE_BYTES, ...words].map((each) => Buffer.from(each as string))),
  );
  const edit = fc.record({
    at: fc.noBias(fc.nat(1_000_000)),
    kind: fc.constantFrom('overwrite', 'overwrite', 'insert', 'remove', 'repeat', 'cut'),
    length: fc.integer({ min: 1, max: 40 }),
    insertion,
  });
  return fc.tuple(fc.constantFrom(...samples), fc.array(edit, { maxLength: 4 })).map(([sample, edits]) =>
    edits.reduce((bytes: Buffer, { kind, length, insertion, ...rest }) => {
      const at = rest.at % (bytes.length + 1);
      const [before, after] = [bytes.subarray(0, at), bytes.subarray(at)];
      const parts = {
        overwrite: [insertion, after.subarray(insertion.length)],
        insert: [insertion, after],
        remove: [after.subarray(length)],
        repeat: [after.subarray(0, length), after],
        cut: [],
      };
      return Buffer.concat([before, ...parts[kind]]);
    }, Buffer.from(sample)),
  );
}

/** Sound JSON with one value swapped for any other, so that it still parses. */
export function withOddValue(samples: unknown[]): fc.Arbitrary<unknown> {
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom(null, '', -1, 1e308, [], {}, [null], '__proto__', 'constructor', 'http://[', '\0'),
  );
  return fc.tuple(fc.constantFrom(...samples), fc.noBias(fc.nat(10_000)), odd).map(([sample, at, value]) => {
    const copy = structuredClone(sample);
    const slots: [any, string][] = [];
    const visit = (node: any) => {
      for (const key of node && typeof node === 'object' ? Object.keys(node) : []) {
        slots.push([node, key]);
        visit(node[key]);
      }
    };
    visit(copy);
    const [owner, key] = slots[at % slots.length]!;
    owner[key] = value;
    return copy;
  });
}
