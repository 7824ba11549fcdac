import * as z from 'zod';
import { ExternalError, ResponseTooLarge } from '../../../platform/external/errors.js';
import { keyOf } from '../../../platform/store/sql.js';
import { printable, truncate } from '../../../shared/support/text.js';
import type { DestinationClient } from './client.js';
import { alertSeverityOf, alertTimeOf, firstHost, firstText } from './fields.js';
import { halvesOf, type Provider, type PulledAlert, type PullWindow, sendInHalves } from './provider.js';

const EMPTY_BODY = 5;
/** The error codes that refer to a single event. */
const BAD_EVENT = [6, 12, 13, 15];

/** Taken. The last two also warn that a queue is filling. */
const ACCEPTED = [0, 24, 25];

const receiptSchema = z.object({
  text: z.string(),
  code: z.int(),
  'invalid-event-number': z.int().min(0).optional(),
});

const lineSchema = z.object({
  preview: z.boolean().optional(),
  result: z.record(z.string(), z.unknown()).optional(),
  messages: z.array(z.object({ type: z.string(), text: z.string() })).optional(),
});

export const splunk: Provider = {
  batchSize: 50,

  async test(client) {
    const { code, text } = await collect(client, '');
    if (code !== EMPTY_BODY) throw failure(client, text);
    if (!client.settings.search_url) return undefined;
    await client.read(z.object({ entry: z.array(z.unknown()) }), client.setting('search_url'), {
      path: 'services/authentication/current-context?output_mode=json',
      credentials: searcher(client),
    });
  },

  async send(client, events) {
    const lines = events.map((event) =>
      JSON.stringify({
        time: Date.parse(event.at) / 1000,
        source: 'parapet',
        sourcetype: '_json',
        index: client.settings.index,
        event,
      }),
    );
    const receipt = await collect(client, lines.join('\n')).catch((error: unknown) => {
      if (error instanceof ExternalError && error.status === 413) return error;
      throw error;
    });
    if (receipt instanceof Error) return sendInHalves(events, receipt, (some) => splunk.send(client, some));
    const { code, text, 'invalid-event-number': culprit } = receipt;
    if (ACCEPTED.includes(code)) return events.map(() => undefined);
    if (!BAD_EVENT.includes(code) || culprit === undefined || culprit >= events.length)
      throw failure(client, text);
    // The events before the bad one were accepted, and those after it were not processed.
    const later = events.slice(culprit + 1);
    return [
      ...events.slice(0, culprit).map(() => undefined),
      { reason: failure(client, text).message, isTransient: false },
      ...(later.length > 0 ? await splunk.send(client, later) : []),
    ];
  },

  pull: pullWindow,
};

/** An export has no cursor, so a window whose results are too large is halved. */
async function* pullWindow(client: DestinationClient, window: PullWindow): AsyncGenerator<PulledAlert[]> {
  try {
    yield await exportOf(client, window);
  } catch (error) {
    const halves = error instanceof ResponseTooLarge ? halvesOf(window, 1000) : [];
    if (halves.length === 0) throw error;
    for (const half of halves) yield* pullWindow(client, half);
  }
}

async function exportOf(client: DestinationClient, { from, to }: PullWindow): Promise<PulledAlert[]> {
  const query = client.setting('search_query');
  const response = await client.request(client.setting('search_url'), {
    path: 'services/search/v2/jobs/export',
    credentials: searcher(client),
    form: {
      search: /^(search\s|\|)/.test(query) ? query : `search ${query}`,
      // By the time of indexing, so that an event that arrives late is not missed.
      index_earliest: String(Math.floor(from.getTime() / 1000)),
      index_latest: String(Math.ceil(to.getTime() / 1000)),
      earliest_time: '-30d',
      output_mode: 'json',
      // By default a time ends in its zone's abbreviation, which may stand for several.
      output_time_format: '%s.%Q',
      // Otherwise only the fields that the search itself names are extracted.
      rf: '*',
    },
  });
  const lines = response.body
    .toString()
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => client.parse(lineSchema, line));
  const problem = lines
    .flatMap(({ messages = [] }) => messages)
    .find(({ type }) => ['ERROR', 'FATAL'].includes(type));
  if (problem) throw failure(client, problem.text);
  return lines.flatMap(({ preview, result }) => (result && !preview ? [alertOf(result, to)] : []));
}

function collect(client: DestinationClient, body: string): Promise<z.infer<typeof receiptSchema>> {
  return client.read(receiptSchema, client.setting('endpoint_url').replace(/\/services\/collector.*$/, ''), {
    path: 'services/collector/event',
    credentials: { authorization: `Splunk ${client.setting('hec_token')}` },
    // A token with acknowledgement turned on refuses a request without one.
    headers: { 'x-splunk-request-channel': '70617261-7065-4400-8000-000000000001' },
    isAnswer: ({ status }) => status === 400,
    body,
  });
}

function searcher(client: DestinationClient): Record<string, string> {
  return { authorization: `Bearer ${client.setting('search_token')}` };
}

function failure(client: DestinationClient, text: string): ExternalError {
  return new ExternalError(`${client.name} says: ${printable(truncate(text, 300))}`);
}

function alertOf(result: Record<string, unknown>, pulledAt: Date): PulledAlert {
  const text = (...keys: string[]): string | undefined => firstText(...keys.map((key) => result[key]));
  return {
    id:
      text('event_id') ??
      keyOf(
        ...['_bkt', '_cd', '_time', '_raw'].map((key) => text(key) ?? null),
        text('_raw') ? null : JSON.stringify(result),
      ),
    category: text('security_domain', 'category', 'sourcetype') ?? 'alert',
    severity: alertSeverityOf(text('urgency', 'severity')),
    title: text('rule_title', 'rule_name', 'search_name', 'signature', 'source') ?? 'Splunk alert',
    description: text('rule_description', 'description', '_raw') ?? '',
    sourceIp: firstHost(result.src_ip, result.src),
    destinationIp: firstHost(result.dest_ip, result.dest),
    assetName: firstHost(result.dest_host, result.dest, result.orig_host),
    at: alertTimeOf(text('_time'), pulledAt),
    raw: result,
  };
}
