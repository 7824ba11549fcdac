const MIN_RUN_LENGTH = 8;
const MAX_HELD_LENGTH = 64 * 1024;

const PRINTABLE = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number((byte >= 0x20 && byte < 0x7f) || [0x09, 0x0a, 0x0d].includes(byte)),
);

/** The text in any file: each run of printable ASCII, in quotes and on a line of its own, as code would have it. */
export async function* printableRuns(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
): AsyncGenerator<string> {
  let held: Buffer = Buffer.alloc(0);
  let isOpen = false;
  for await (const chunk of chunks) {
    const bytes = Buffer.concat([held, chunk]);
    let [text, start] = ['', 0];
    for (let at = held.length; at < bytes.length; at++) {
      if (PRINTABLE[bytes[at] as number]) continue;
      if (isOpen) text += `${bytes.toString('latin1', start, at)}"\n`;
      else if (at - start >= MIN_RUN_LENGTH)
        text += `"${withoutLength(bytes.toString('latin1', start, at))}"\n`;
      isOpen = false;
      start = at + 1;
    }
    held = bytes.subarray(start);
    if (held.length > MAX_HELD_LENGTH) {
      text += `${isOpen ? '' : '"'}${held.toString('latin1')}`;
      [held, isOpen] = [Buffer.alloc(0), true];
    }
    yield text;
  }
  yield `${isOpen ? '' : '"'}${held.toString('latin1')}"\n`;
}

/** DEX and Java put a string's length before it. That byte may be a letter, which would hide where a key starts. */
function withoutLength(run: string): string {
  return run.charCodeAt(0) === run.length - 1 ? run.slice(1) : run;
}
