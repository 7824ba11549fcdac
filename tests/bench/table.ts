import { cpus } from 'node:os';
import { tableAsLines } from '../../src/core/results/formats/export/text.js';
import type { Ratio } from './timing.js';

const rows: string[][] = [];

export interface Contest {
  runs: number;
  goal?: number;
  /** May give its own time in seconds, without its preparations. */
  ours(): Promise<unknown>;
  theirs(): Promise<unknown>;
}

export function addRow(...cells: string[]): void {
  rows.push(cells);
  console.error(cells.join('  '));
}

export function verdict(value: number, goal: number | undefined, unit: string): string {
  if (goal === undefined) return '';
  if (value > goal) process.exitCode = 1;
  return `${value > goal ? 'MISSED' : 'met'}: at most ${goal}${unit}`;
}

export function addRatio({ what, ours, peer, theirs, goal }: Ratio, unit: string): void {
  const show = (value: number) => `${value >= 100 ? value.toFixed(0) : value.toPrecision(3)} ${unit}`.trim();
  addRow(
    what,
    show(ours),
    `${peer}: ${show(theirs)}`,
    `${(ours / theirs).toFixed(2)}×`,
    verdict(ours / theirs, goal, '×'),
  );
}

export function addLimit(what: string, value: number, goal: number, unit: string): void {
  addRow(what, `${value.toFixed(0)}${unit}`, '', '', verdict(value, goal, unit));
}

/** Times both in turn, so that a busy moment hits both, and compares their medians. */
export async function compare(what: string, peer: string, contest: Contest): Promise<void> {
  const times: number[][] = [[], []];
  for (let run = 0; run < contest.runs; run++) {
    for (const [side, contestant] of [contest.ours, contest.theirs].entries()) {
      const startedAt = performance.now();
      const own = await contestant();
      times[side]!.push(typeof own === 'number' ? own : (performance.now() - startedAt) / 1000);
    }
  }
  const [ours, theirs] = times.map(medianOf);
  addRatio({ what, ours: ours!, peer, theirs: theirs!, goal: contest.goal }, 's');
}

/** Gives a function that narrows some options to those that the words name, if they name any. */
export function chooser(words: string[], known: string[]) {
  if (!words.every((word) => known.includes(word))) throw new Error(`Choose from ${known.join(', ')}.`);
  return <Option extends string>(options: Option[]): Option[] => {
    const named = options.filter((option) => words.includes(option));
    return named.length > 0 ? named : options;
  };
}

export function medianOf(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

export function printTable(): void {
  console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}.\n`);
  console.log(tableAsLines({ columns: ['Case', 'Parapet', 'Peer', 'Ratio', 'Goal'], rows }).join('\n'));
}
