import * as z from 'zod';
import { ExternalError } from '../../../platform/external/errors.js';
import { printable, truncate } from '../../../shared/support/text.js';
import { VERSION } from '../../../shared/support/version.js';
import type { OutgoingEvent } from '../../outbox/events.js';
import type { Call, DestinationClient } from './client.js';
import { alertSeverityOf, alertTimeOf, firstHost, firstText } from './fields.js';
import type { Provider, PulledAlert } from './provider.js';

const PAGE = 500;

const bulkSchema = z.object({
  items: z.array(
    z.object({
      create: z.object({
        status: z.int(),
        failure_store: z.string().optional(),
        error: z.object({ type: z.string(), reason: z.string().nullish() }).optional(),
      }),
    }),
  ),
});

const hitSchema = z.object({
  _id: z.string(),
  sort: z.array(z.unknown()),
  fields: z.record(z.string(), z.unknown()).default({}),
});

const searchSchema = z.object({
  timed_out: z.boolean(),
  _shards: z.object({ total: z.int().optional(), failed: z.int() }),
  hits: z.object({ hits: z.array(hitSchema) }),
});

export const elastic: Provider = {
  batchSize: 200,

  async test(client) {
    const response = await client.request(client.setting('endpoint_url'), {
      ...keyed(client, '_security/_authenticate'),
      isAnswer: ({ status }) => [400, 404, 405, 500].includes(status),
    });
    const hasSecurity = response.status === 200;
    if (hasSecurity) client.parse(z.object({ username: z.string() }), response.body.toString());
    else
      await client.read(
        z.object({ version: z.object({ number: z.string() }) }),
        client.setting('endpoint_url'),
        keyed(client, ''),
      );
    const found = client.settings.alerts_index ? await search(client, { size: 0 }) : undefined;
    const caveats = [
      !hasSecurity && 'This cluster does not check API keys.',
      found?._shards.total === 0 && 'The alerts index does not exist yet, or this key may not read it.',
    ];
    return caveats.filter(Boolean).join(' ') || undefined;
  },

  async send(client, events) {
    const body = events
      .flatMap((event) => [{ create: { _id: event.id } }, documentOf(event)])
      .map((line) => `${JSON.stringify(line)}\n`)
      .join('');
    const { items } = await client.read(bulkSchema, client.setting('endpoint_url'), {
      ...keyed(client, `${encodeURIComponent(client.setting('index'))}/_bulk`),
      headers: { 'content-type': 'application/x-ndjson' },
      body,
    });
    if (items.length !== events.length) throw new ExternalError('Elastic did not answer for every event.');
    return items.map(({ create: { status, failure_store, error } }) => {
      if (failure_store === 'used')
        return { reason: 'Elastic could not index it, and put it in the failure store.', isTransient: false };
      // 409: it was stored by an earlier attempt.
      if (status < 300 || status === 409) return undefined;
      const reason = printable(
        truncate(`Elastic says: ${error?.type ?? status}: ${error?.reason ?? ''}`, 400),
      );
      if ([401, 403, 404].includes(status)) throw new ExternalError(reason, status);
      return { reason, isTransient: status === 429 || status >= 500 };
    });
  },

  async *pull(client, { from, to }) {
    const query = {
      size: PAGE,
      query: { range: { '@timestamp': { gte: from.toISOString(), lte: to.toISOString() } } },
      fields: ['*'],
      _source: false,
      sort: [
        { '@timestamp': { order: 'asc', unmapped_type: 'date' } },
        { 'kibana.alert.uuid': { order: 'asc', unmapped_type: 'keyword' } },
      ],
    };
    let hits: z.infer<typeof hitSchema>[] = [];
    do {
      ({ hits } = (await search(client, { ...query, search_after: hits.at(-1)?.sort })).hits);
      yield hits.map((hit) => alertOf(hit, to));
    } while (hits.length === PAGE);
  },
};

function keyed(client: DestinationClient, path: string): Call {
  return { path, credentials: { authorization: `ApiKey ${client.setting('api_key')}` } };
}

async function search(client: DestinationClient, json: object): Promise<z.infer<typeof searchSchema>> {
  const path = `${encodeURIComponent(client.setting('alerts_index'))}/_search?ignore_unavailable=true`;
  const found = await client.read(searchSchema, client.setting('endpoint_url'), {
    ...keyed(client, path),
    json,
  });
  if (found.timed_out || found._shards.failed > 0)
    throw new ExternalError('Elastic could search only part of the alerts.');
  return found;
}

/** In the Elastic Common Schema. What it has no field for is under `parapet`. */
function documentOf({ id, type, at, title, url, project, severity, finding }: OutgoingEvent): object {
  return {
    '@timestamp': at,
    message: title,
    event: { id, action: type, kind: 'state', category: ['vulnerability'], type: ['info'], url },
    observer: { vendor: 'Parapet', product: 'Parapet', version: VERSION },
    host: { name: finding?.host },
    vulnerability: {
      id: finding?.cve,
      severity,
      description: finding?.description,
      score: { base: finding?.cvss },
      scanner: { vendor: 'Parapet' },
    },
    parapet: { project, finding },
  };
}

function alertOf({ _id, fields }: z.infer<typeof hitSchema>, pulledAt: Date): PulledAlert {
  const text = (...keys: string[]): string | undefined => firstText(...keys.map((key) => fields[key]));
  return {
    id: text('kibana.alert.uuid') ?? _id,
    category: text('kibana.alert.rule.threat.tactic.name', 'event.category') ?? 'alert',
    severity: alertSeverityOf(text('kibana.alert.severity')),
    title: text('kibana.alert.rule.name', 'message') ?? 'Elastic alert',
    description: text('kibana.alert.reason', 'kibana.alert.rule.description') ?? '',
    sourceIp: text('source.ip'),
    destinationIp: firstHost(fields['destination.ip'], fields['host.ip']),
    assetName: text('host.name'),
    at: alertTimeOf(text('@timestamp'), pulledAt),
    raw: fields,
  };
}
