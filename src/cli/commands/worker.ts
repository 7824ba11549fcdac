import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import * as z from 'zod';
import { withStore } from '../../core/api/open-store.js';
import { homeFolder } from '../../core/platform/store/home.js';
import { minuteOf } from '../../core/shared/catalogue/units.js';
import { DEFAULT_LABEL, workerLabelSchema } from '../../core/shared/contracts/worker.js';
import { messageOf, ParapetError } from '../../core/shared/support/errors.js';
import { validate } from '../../core/shared/support/validate.js';
import type { Parent } from '../../server/processes/spawn.js';
import { type Listing, printListing } from '../output/listing.js';
import { interruptible } from '../support/interrupt.js';
import { type Flags, itemsOf, numberOf } from '../support/options.js';
import { print, tell } from '../support/terminal.js';
import { callOnce } from '../workspace/open.js';

const flagsSchema = z.object({
  label: z.array(workerLabelSchema).min(1).default([DEFAULT_LABEL]),
  slots: z
    .int('expected a whole number')
    .min(1)
    .max(1000)
    .default(2 * availableParallelism()),
});

/** As the server's: one JSON object a line. */
function logLine(level: number): Parent['log']['info'] {
  return (facts, msg) => {
    const { err, ...rest }: { err?: unknown } = facts;
    tell(
      JSON.stringify({
        level,
        time: Date.now(),
        ...rest,
        err: err === undefined ? undefined : messageOf(err),
        msg,
      }),
    );
  };
}

export async function worker(_: string[], flags: Flags): Promise<void> {
  const { label, slots } = validate(
    flagsSchema,
    { label: itemsOf(flags.label), slots: numberOf(flags.slots) },
    'option',
  );
  const storage = { home: resolve(homeFolder()), databaseUrl: process.env.PARAPET_DATABASE_URL ?? '' };
  if (!storage.databaseUrl) {
    throw new ParapetError(
      'Workers share their work through PostgreSQL. Set PARAPET_DATABASE_URL as on the server. On SQLite, the server runs every scan itself.',
    );
  }
  const { QueueDispatcher } = await import('../../server/processes/queue-dispatcher.js');
  const [labels, log] = [[...new Set(label)], { info: logLine(30), error: logLine(50) }];
  await withStore((store) =>
    interruptible(async (signal) => {
      const dispatcher = new QueueDispatcher(store, { storage, log }, { labels, slots, isServer: false });
      await dispatcher.start();
      await print(
        `Worker ${dispatcher.id} takes the scans labelled ${labels.join(', ')}, ${slots} at once.\n`,
      );
      if (!signal.aborted) await once(signal, 'abort');
      await dispatcher.close();
    }),
  );
}

export async function list(_: string[], flags: Flags): Promise<void> {
  const { workers } = await callOnce(flags, 'listWorkers', {});
  const columns: Listing<(typeof workers)[number]>['columns'] = {
    Id: ({ id }) => id,
    Host: ({ host, is_server }) => (is_server ? `${host} (server)` : host),
    Labels: ({ labels }) => labels.join(', '),
    Slots: ({ running, slots }) => `${running} of ${slots}`,
    State: ({ is_alive, last_seen_at }) => (is_alive ? 'alive' : `gone since ${minuteOf(last_seen_at)} UTC`),
    Version: ({ version }) => version,
  };
  await printListing(flags, {
    items: workers,
    columns,
    whenEmpty: 'No workers. See "parapet worker --help".',
  });
}
