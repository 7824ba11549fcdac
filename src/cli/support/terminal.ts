import { fstatSync } from 'node:fs';
import { printable } from '../../core/shared/support/text.js';

/** Says something to the user on stderr, which keeps stdout for results. */
export function tell(...lines: string[]): void {
  process.stderr.write(lines.map((line) => `${printable(line)}\n`).join(''));
}

/** Writes results, and waits for a slow reader. */
export function print(text: string | Uint8Array): Promise<void> {
  return new Promise((resolve) => process.stdout.write(text, () => resolve()));
}

export function isTerminal(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && process.env.TERM !== 'dumb';
}

export function canAsk(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true;
}

/** Whether stderr can be redrawn. A program that reads our stdout may be writing to the same terminal. */
export function canDraw(): boolean {
  const stdout = fstatSync(1);
  // Where CI is set, Ink draws only its last frame.
  const isCi = [process.env.CI, process.env.CONTINUOUS_INTEGRATION].some(
    (value) => value !== undefined && !['0', 'false'].includes(value),
  );
  return isTerminal(process.stderr) && !stdout.isFIFO() && !stdout.isSocket() && !isCi;
}

export function widthOf(stream: NodeJS.WriteStream): number {
  return stream.columns || 80;
}
