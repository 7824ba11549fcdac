import * as z from 'zod';
import type { DestinationClient } from './client.js';
import { alertSeverityOf, alertTimeOf, firstText } from './fields.js';
import { leefOf } from './line-formats.js';
import type { Provider, PulledAlert } from './provider.js';
import { sendSyslog, testSyslog } from './syslog.js';

const PAGE = 50;

const offenseSchema = z.looseObject({
  id: z.number(),
  description: z.string().nullish(),
  severity: z.number().optional(),
  status: z.string().optional(),
  categories: z.array(z.string()).optional(),
  start_time: z.number().optional(),
  source_address_ids: z.array(z.number()).optional(),
  local_destination_address_ids: z.array(z.number()).optional(),
});

export const qradar: Provider = {
  batchSize: 200,

  async test(client) {
    const caveat = await testSyslog(client);
    if (client.settings.console_url)
      await ask(client, z.array(z.unknown()), 'offenses?fields=id', { range: 'items=0-0' });
    return caveat;
  },

  send: (client, events) => sendSyslog(client, events, leefOf),

  async *pull(client, { from, to }) {
    let offenses: z.infer<typeof offenseSchema>[] = [];
    do {
      // Paged by id and not by position, which shifts when an offense is updated meanwhile.
      const filter = `last_persisted_time > ${from.getTime()} and id > ${offenses.at(-1)?.id ?? -1}`;
      const path = `offenses?filter=${encodeURIComponent(filter)}&sort=%2Bid`;
      offenses = await ask(client, z.array(offenseSchema), path, { range: `items=0-${PAGE - 1}` });
      const alerts: PulledAlert[] = [];
      for (const offense of offenses) {
        if ((offense.status ?? 'OPEN') === 'OPEN') alerts.push(await alertOf(client, offense, to));
      }
      yield alerts;
    } while (offenses.length === PAGE);
  },
};

function ask<Value>(
  client: DestinationClient,
  schema: z.ZodType<Value>,
  path: string,
  headers?: Record<string, string>,
): Promise<Value> {
  const base = client.setting('console_url').replace(/\/api\/?$/, '');
  return client.read(schema, base, {
    path: `api/siem/${path}`,
    headers,
    credentials: { sec: client.setting('token') },
  });
}

async function alertOf(
  client: DestinationClient,
  offense: z.infer<typeof offenseSchema>,
  pulledAt: Date,
): Promise<PulledAlert> {
  const addressOf = async (kind: 'source' | 'local_destination'): Promise<string | undefined> => {
    const id = offense[`${kind}_address_ids`]?.[0];
    if (id === undefined) return undefined;
    return firstText(
      (await ask(client, z.record(z.string(), z.unknown()), `${kind}_addresses/${id}`))[`${kind}_ip`],
    );
  };
  const description = offense.description?.trim() ?? '';
  return {
    id: String(offense.id),
    category: offense.categories?.[0] ?? 'offense',
    severity: alertSeverityOf(firstText(offense.severity)),
    title: description.replace(/\s+/g, ' ') || `Offense ${offense.id}`,
    description,
    sourceIp: await addressOf('source'),
    destinationIp: await addressOf('local_destination'),
    at: alertTimeOf(firstText(offense.start_time), pulledAt),
    raw: offense,
  };
}
