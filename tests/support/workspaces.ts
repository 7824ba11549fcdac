import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Cli } from './cli.js';
import { testServer } from './server.js';

export const WORKSPACES = ['the data folder', 'a server'] as const;

/** The command line, at work in a new data folder or on a new server. */
export async function workspace(where: (typeof WORKSPACES)[number]) {
  const cli = new Cli();
  const env: Record<string, string> = {};
  if (where === 'a server') {
    const server = await testServer({ settings: { allow_list: '127.0.0.1' } });
    env.PARAPET_SERVER = server.url;
    env.PARAPET_TOKEN = (await (await server.user()).call('createToken', { name: 'ci' })).token;
  }
  return {
    run: (...args: string[]) => cli.run(args, { env }),
    json: (...args: string[]) => cli.json(args, { env }),
    write: (name: string, content: string) => writeFileSync(join(cli.cwd, name), content),
    read: (name: string) => readFileSync(join(cli.cwd, name), 'utf8'),
  };
}
