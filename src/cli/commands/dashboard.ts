import { once } from 'node:events';
import * as z from 'zod';
import { baseUrlSchema } from '../../core/platform/settings/external-keys.js';
import { LIMITS } from '../../core/shared/catalogue/limits.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { validate } from '../../core/shared/support/validate.js';
import { type RunningServer, type ServerOptions, startServer } from '../../server/app.js';
import { interruptible } from '../support/interrupt.js';
import { openInBrowser } from '../support/open-browser.js';
import { type Flags, itemsOf, numberOf, textOf } from '../support/options.js';
import { readInput } from '../support/read-input.js';
import { print, tell } from '../support/terminal.js';

const flagsSchema = z.object({
  host: z.string().min(1).optional(),
  port: z.int('expected a port').min(0).max(65_535).optional(),
  url: baseUrlSchema.optional(),
  logLevel: z
    .enum(['debug', 'info', 'warn', 'error', 'silent'])
    .default(process.stderr.isTTY ? 'warn' : 'info'),
});

/** The dashboard always serves the data folder, whatever server the user is signed in to. */
export async function dashboard(_: string[], flags: Flags): Promise<void> {
  const options: ServerOptions = {
    ...validate(flagsSchema, { ...flags, port: numberOf(flags.port) }, 'option'),
    runsScans: flags.scans !== false,
    hosts: itemsOf(flags.allowHost),
    trustProxy: itemsOf(flags.trustProxy),
    callback: textOf(flags.callback),
    callbackZone: textOf(flags.callbackZone),
    tls: await tlsOf(flags),
  };
  await interruptible(async (signal) => {
    const server = await startServer(options);
    try {
      await announce(server, flags);
      if (!signal.aborted) await once(signal, 'abort');
    } finally {
      await server.close();
    }
  });
}

async function announce(server: RunningServer, flags: Flags): Promise<void> {
  await print(`Parapet is at ${server.url}\n`);
  const next = flags.demo ? `/scanner?scan=${await server.startDemo()}` : undefined;
  if (flags.link !== false) {
    const link = await server.ownerLink(next);
    await print(`Sign in as the owner, once, with this link:\n${link}\n`);
    if (flags.open !== false && process.stdout.isTTY) await openInBrowser(link);
  }
  if (server.isExposed && !server.url.startsWith('https:')) {
    tell(
      'Passwords will cross the network unencrypted. Add --tls-cert and --tls-key, or put it behind a proxy.',
    );
  }
  if (process.stderr.isTTY) tell('Ctrl-C stops it. Running scans go on at the next start.');
}

async function tlsOf(flags: Flags): Promise<ServerOptions['tls']> {
  const [cert, key] = [textOf(flags.tlsCert), textOf(flags.tlsKey)];
  if (cert === undefined && key !== undefined) throw new ParapetError('--tls-key needs --tls-cert.');
  const read = async (path: string): Promise<string> =>
    (await readInput(path, LIMITS.requestBytes)).toString();
  return cert === undefined ? undefined : { cert: await read(cert), key: await read(key ?? cert) };
}
