import * as z from 'zod';
import { runAgent } from '../../core/api/clients/connector-agent.js';
import { baseUrlSchema } from '../../core/platform/settings/external-keys.js';
import { homeFolder } from '../../core/platform/store/home.js';
import { CONNECTOR } from '../../core/shared/catalogue/monitoring.js';
import { validate } from '../../core/shared/support/validate.js';
import { interruptible } from '../support/interrupt.js';
import { type Flags, numberOf } from '../support/options.js';
import { tell } from '../support/terminal.js';

const { least, usual, most } = CONNECTOR.interval;

const flagsSchema = z.object({
  server: baseUrlSchema.optional(),
  enrol: z.string().trim().min(1).max(200).optional(),
  interval: z.int('expected whole seconds').min(least).max(most).default(usual),
  once: z.boolean().default(false),
});

/** This command reads no settings file and no saved session: a connector knows one server, and holds one credential. */
export async function connector(_: string[], flags: Flags): Promise<void> {
  const given = validate(flagsSchema, { ...flags, interval: numberOf(flags.interval) }, 'option');
  await interruptible((signal) =>
    runAgent({
      home: homeFolder(),
      server: given.server,
      token: given.enrol,
      intervalMs: given.interval * 1000,
      isOnce: given.once,
      signal,
      tell,
    }),
  );
}
