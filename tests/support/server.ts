import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { execa } from 'execa';
import { localApi } from '../../src/core/api/local.js';
import { openStore } from '../../src/core/api/open-store.js';
import type { Download } from '../../src/index.js';
import { ApiClient, type InputOf, isActive, type ScanEntry, type User } from '../../src/index.js';
import { type ServerOptions, startServer } from '../../src/server/index.js';
import { postgres } from '../labs/daemons.js';
import { BIN } from './cli.js';
import { lacks } from './programs.js';
import { atEnd, scratchFolder, waitFor } from './resources.js';

export const PASSWORD = 'correct horse battery';

export const NO_LIMITS = Object.fromEntries(
  ['login', 'scan', 'admin_action', 'api_call', 'triage', 'other'].map((action) => [
    `limit_${action}`,
    1_000_000,
  ]),
);

export type Member = ApiClient & { user: User; email: string; accessToken: string };

interface Setup extends ServerOptions {
  /** By default the hourly limits are lifted, since all of a test's users come from one address. */
  keepsLimits?: boolean;
  settings?: Record<string, unknown>;
}

/** A data folder, and the ways to set up a server on it. */
export async function installation({
  home = join(scratchFolder(), 'data'),
  databaseUrl,
  keepsLimits,
  settings,
}: Setup = {}) {
  const store = await openStore({ home, databaseUrl });
  atEnd(store.close);
  /** The owner at the data folder. */
  const folder = await localApi(store);
  const set = async (values: Record<string, unknown>) => {
    for (const [key, value] of Object.entries(values)) await folder.call('saveSetting', { key, value });
  };
  await set({ ...(keepsLimits ? {} : NO_LIMITS), ...settings });
  let users = 0;

  /** A new account with `PASSWORD`, signed in. By default a Professional user. */
  async function admit(url: string, wanted: Partial<InputOf<'createUser'>> = {}): Promise<Member> {
    const { email = `user${++users}@example.test`, tier = 'Professional' } = wanted;
    const { link } = await folder.call('createUser', { ...wanted, email, tier });
    const grant = await clientOf(url).call('redeemLink', { token: tokenOf(link), password: PASSWORD });
    const client = clientOf(url, grant.access_token!);
    return Object.assign(client, { user: grant.user, email, accessToken: grant.access_token! });
  }
  return { home, store, db: store.db, folder, set, admit };
}

/** The real server, in this process, on a free port and a new data folder. */
export async function testServer(setup: Setup = {}) {
  const base = await installation(setup);
  const server = await startServer({ port: 0, ...setup, home: base.home });
  atEnd(server.close);
  return { ...withServerAt(base, server.url), ...server };
}

/** An installation, and the ways to use the server that runs on it. */
export function withServerAt(base: Awaited<ReturnType<typeof installation>>, url: string) {
  return {
    ...base,
    url,
    anonymous: clientOf(url),
    user: (wanted?: Partial<InputOf<'createUser'>>) => base.admit(url, wanted),
    /** Lets non-admin users scan these labs. */
    allow: (...origins: string[]) =>
      base.set({ allow_list: origins.map((origin) => origin.replace(/^https?:\/\//, '')) }),
  };
}

export type TestServer = Awaited<ReturnType<typeof testServer>>;

/** `parapet dashboard` in a process of its own, with the lines of its log. */
export async function serverProcess(
  home: string,
  args: (string | number)[] = ['--port', 0],
  env: Record<string, string> = {},
) {
  const child = execa(process.execPath, [BIN, 'dashboard', ...args.map(String)], {
    env: { PARAPET_HOME: home, ...env },
    reject: false,
    buffer: false,
  });
  atEnd(() => Promise.all([child.kill(), child]));
  const [printed, logged]: [string[], string[]] = [[], []];
  createInterface(child.stdout).on('line', (line) => printed.push(line));
  createInterface(child.stderr).on('line', (line) => logged.push(line));
  const link = await waitFor('the link', () => {
    if (child.exitCode !== null) throw new Error(logged.join('\n'));
    return printed.find((line) => line.includes('#link='));
  });
  const log = () => logged.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line));
  return { child, url: printed[0]!.split(' ').at(-1)!, link, logged, log };
}

export function clientOf(baseUrl: string, token?: string): ApiClient {
  const client = new ApiClient({ baseUrl, token, retries: 0 });
  atEnd(() => client.close());
  return client;
}

export function tokenOf(link: string): string {
  return /#\w+=([\w-]+)/.exec(link)![1]!;
}

export function finished(client: ApiClient, { id }: { id: string }): Promise<ScanEntry> {
  return waitFor(`the end of scan ${id}`, async () => {
    const scan = await client.call('getScan', { id });
    return isActive(scan.status) ? undefined : scan;
  });
}

/** For `importResults`. */
export function fileOf(text: string, name = 'results.jsonl') {
  return { files: [{ name, bytes: Readable.from([Buffer.from(text)]) }] };
}

export async function textOf({ content }: Download): Promise<string> {
  const chunks = [];
  for await (const chunk of content) chunks.push(Buffer.from(chunk));
  return Buffer.concat(chunks).toString();
}

/** The status that a call is answered with. */
export function statusOf(call: Promise<unknown>): Promise<number> {
  return call.then(
    () => 200,
    (error) => error.status ?? Promise.reject(error),
  );
}

/** For `describe.for`: each database, and how to get an empty one. */
export const DATABASES = [
  { engine: 'SQLite', isMissing: () => false, url: async () => '' },
  { engine: 'PostgreSQL', isMissing: () => lacks('postgres'), url: async () => (await postgres()).url() },
];
