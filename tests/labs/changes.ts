import { createReadStream, lstatSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../support/resources.js';
import type { LabClient } from './lab-client.js';
import type { PageTypes } from './page-types.js';

/** Starts watching, and gives a function that lists what has changed since then, a line each. */
export type Watch = () => Promise<() => Promise<string[]>>;

/** A real application, seeded like a site in use. */
export interface Application {
  origin: string;
  /** The credentials of an administrator. */
  login: { url: string; user: string; password: string };
  /** That administrator, signed in. */
  admin: LabClient;
  /** The path of a file with a line for each request. */
  accessLog: string;
  pageTypes: PageTypes;
  watch: Watch;
}

/** A lab seeds its records once for each of these, and ends their names with it: '', '2', '3' and so on. */
export function rounds(scale: number): string[] {
  return Array.from({ length: scale }, (_, index) => (index > 0 ? `${index + 1}` : ''));
}

/** Rows or files by their names, each with its fields. */
export type Records = Map<string, Record<string, string>>;

const MAX_VALUE = 80;
const MAX_LINE = 600;

function cut(text: string, start = 0): string {
  const part = text.slice(start, start + MAX_VALUE).replace(/\s+/g, ' ');
  return `${start > 0 ? '…' : ''}${part}${text.length > start + MAX_VALUE ? '…' : ''}`;
}

/** Keeps both ends, since a statement names its rows last. */
function abridge(text: string): string {
  const [line, half] = [text.replace(/\s+/g, ' ').trim(), MAX_LINE / 2];
  return line.length > MAX_LINE ? `${line.slice(0, half)}…${line.slice(-half)}` : line;
}

function describe(record: Record<string, string>): string {
  const fields = Object.entries(record).filter(([, value]) => value !== '');
  return abridge(fields.map(([name, value]) => `${name}=${cut(value)}`).join(', '));
}

/** Shows long values from just before where they part. */
function contrast(before = '', after = ''): string {
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const start = Math.max(0, same - MAX_VALUE / 2);
  return `${cut(before, start)} -> ${cut(after, start)}`;
}

export function matchesAny(patterns: RegExp[], text: string): boolean {
  return patterns.some((pattern) => pattern.test(text));
}

export function watchRecords(kind: string, read: () => Records | Promise<Records>): Watch {
  return async () => {
    const before = await read();
    return async () => {
      const after = await read();
      return [...new Set([...before.keys(), ...after.keys()])].flatMap((name) => {
        const [old, now] = [before.get(name), after.get(name)];
        if (!old) return `${kind} added: ${name}: ${describe(now!)}`;
        if (!now) return `${kind} removed: ${name}: ${describe(old)}`;
        const fields = Object.keys({ ...old, ...now }).filter((field) => old[field] !== now[field]);
        const contrasts = fields.map((field) => `${field} ${contrast(old[field], now[field])}`);
        return fields.length > 0 ? `${kind} changed: ${name}: ${contrasts.join(', ')}` : [];
      });
    };
  };
}

/** Compares the times of writing too, so that a file that was changed and restored shows. */
export function watchFiles(folder: string, setAside?: RegExp): Watch {
  return watchRecords('file', () => {
    const files: Records = new Map();
    for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
      const stats = lstatSync(join(folder, name), { throwIfNoEntry: false });
      if (!stats || stats.isDirectory() || setAside?.test(name)) continue;
      files.set(name, { bytes: `${stats.size}`, mode: stats.mode.toString(8), written: `${stats.mtimeMs}` });
    }
    return files;
  });
}

/** @param pick Gives the entries that count, from the text that the log has gained. */
export function watchLog(kind: string, path: string, pick: (text: string) => string[]): Watch {
  const sizeOf = () => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  return async () => {
    const start = sizeOf();
    return async () => {
      // The log of a whole scan is longer than a string may be.
      const entries: string[] = [];
      let rest = '';
      for await (const chunk of sizeOf() > start
        ? createReadStream(path, { start, encoding: 'utf8', highWaterMark: 2 ** 26 })
        : []) {
        const text = rest + chunk;
        const end = text.lastIndexOf('\n') + 1;
        entries.push(...pick(text.slice(0, end)));
        rest = text.slice(end);
      }
      return [...entries, ...pick(rest)].map((line) => `${kind}: ${abridge(line)}`);
    };
  };
}

/** A mock of `sendmail` that delivers nothing. */
export function sendmail(): { program: string; watch: Watch } {
  const program = join(scratchFolder(), 'sendmail');
  writeFileSync(program, `#!/bin/sh\necho "sent" $(grep -E '^(To|Subject):') >> "$0.log"\n`, { mode: 0o755 });
  return { program, watch: watchLog('mail', `${program}.log`, (text) => text.split('\n').slice(0, -1)) };
}

export function watchAll(...watches: Watch[]): Watch {
  return async () => {
    const listers = await Promise.all(watches.map((watch) => watch()));
    return async () => (await Promise.all(listers.map((list) => list()))).flat();
  };
}
