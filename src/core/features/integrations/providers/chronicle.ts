import { createSign } from 'node:crypto';
import * as z from 'zod';
import { isAddress } from '../../../platform/net/address.js';
import { parseJson } from '../../../shared/readers/parse-json.js';
import { ParapetError } from '../../../shared/support/errors.js';
import type { OutgoingEvent } from '../../outbox/events.js';
import type { DestinationClient } from './client.js';
import { alertSeverityOf, alertTimeOf, firstHost, firstText } from './fields.js';
import {
  halvesOf,
  type Provider,
  type PulledAlert,
  type PullWindow,
  sendOrSplit,
  testBySending,
} from './provider.js';

const MAX_ALERTS = 1000;

const keySchema = z.object({
  client_email: z.string(),
  private_key: z.string(),
  private_key_id: z.string().optional(),
  token_uri: z.url({ protocol: /^https?$/ }).default('https://oauth2.googleapis.com/token'),
});

const nounSchema = z
  .object({ hostname: z.string().optional(), ip: z.array(z.string()).optional() })
  .optional();
const samplesSchema = z.object({
  eventSamples: z
    .array(z.object({ event: z.object({ principal: nounSchema, target: nounSchema }) }))
    .default([]),
});

const alertSchema = z.looseObject({
  id: z.string(),
  detectionTimestamp: z.string().optional(),
  resultEvents: z.record(z.string(), z.unknown()).default({}),
});

const ruleSchema = z.object({
  name: z.string().optional(),
  metadata: z.record(z.string(), z.unknown()).default({}),
});

const alertsSchema = z.object({
  ruleAlerts: z
    .array(
      z.object({
        ruleMetadata: z.object({ properties: ruleSchema }).optional(),
        alerts: z.array(alertSchema).default([]),
      }),
    )
    .default([]),
  tooManyAlerts: z.boolean().default(false),
});

export const chronicle: Provider = {
  batchSize: 50,

  async test(client) {
    const credentials = await signIn(client);
    const response = await client.request(client.setting('endpoint_url'), {
      path: instanceOf(client),
      credentials,
      isAnswer: ({ status }) => status === 403,
    });
    if (response.status !== 403)
      return void client.parse(z.object({ name: z.string() }), response.body.toString());
    // An account that may only import cannot read its instance.
    await testBySending(chronicle, client);
    return 'This account may send events, but not read the instance, so pulling alerts may fail.';
  },

  async send(client, events) {
    const credentials = await signIn(client);
    return sendOrSplit(events, (some) =>
      client.request(client.setting('endpoint_url'), {
        path: `${instanceOf(client)}/events:import`,
        credentials,
        json: { inlineSource: { events: some.map((event) => ({ udm: udmOf(event) })) } },
      }),
    );
  },

  pull: pullWindow,
};

/** There is no cursor, so a window with too many alerts is halved. */
async function* pullWindow(
  client: DestinationClient,
  { from, to }: PullWindow,
): AsyncGenerator<PulledAlert[]> {
  const query = new URLSearchParams({
    'timeRange.start_time': from.toISOString(),
    'timeRange.end_time': to.toISOString(),
    maxNumAlertsToReturn: String(MAX_ALERTS),
  });
  const { ruleAlerts, tooManyAlerts } = await client.read(alertsSchema, client.setting('endpoint_url'), {
    path: `${instanceOf(client)}/legacy:legacySearchRulesAlerts?${query}`,
    credentials: await signIn(client),
  });
  const halves = tooManyAlerts ? halvesOf({ from, to }, 1) : [];
  for (const half of halves) yield* pullWindow(client, half);
  if (halves.length > 0) return;
  yield ruleAlerts.flatMap(({ ruleMetadata, alerts }) =>
    alerts.map((alert) => alertOf(alert, ruleMetadata?.properties, to)),
  );
}

function instanceOf(client: DestinationClient): string {
  const [project, region, instance] = ['project_id', 'region', 'instance_id'].map((key) =>
    encodeURIComponent(client.setting(key)),
  );
  return `v1alpha/projects/${project}/locations/${region}/instances/${instance}`;
}

function signIn(client: DestinationClient): Promise<Record<string, string>> {
  const key = keySchema.safeParse(parseJson(client.setting('service_account'))).data;
  const unusable = new ParapetError(
    'That is not the key file of a service account. Paste the whole JSON file.',
  );
  if (!key) throw unusable;
  const iat = Math.floor(Date.now() / 1000);
  const claims = {
    iss: key.client_email,
    scope: 'https://www.googleapis.com/auth/cloud-platform',
    aud: key.token_uri,
    iat,
    exp: iat + 3600,
  };
  const signed = [{ alg: 'RS256', typ: 'JWT', kid: key.private_key_id }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  let signature: string;
  try {
    signature = createSign('RSA-SHA256').update(signed).sign(key.private_key, 'base64url');
  } catch {
    throw unusable;
  }
  return client.bearer('chronicle', key.token_uri, {
    grant_type: 'urn:ietf:params:oauth:grant-type:jwt-bearer',
    assertion: `${signed}.${signature}`,
  });
}

/** In the Unified Data Model, which refuses a field that it does not know. */
function udmOf({ id, type, at, title, severity, project, finding }: OutgoingEvent): object {
  const metadata = {
    event_timestamp: at,
    vendor_name: 'Parapet',
    product_name: 'Parapet',
    product_log_id: id,
    product_event_type: type,
    description: title,
  };
  const additional = {
    project,
    finding_id: finding?.id,
    status: finding?.status,
    location: finding?.location,
  };
  if (!finding?.host) return { metadata: { ...metadata, event_type: 'GENERIC_EVENT' }, additional };

  const host = isAddress(finding.host) ? { ip: [finding.host] } : { hostname: finding.host };
  const vulnerability = {
    name: finding.title,
    description: finding.description,
    cve_id: finding.cve[0],
    cvss_base_score: finding.cvss ?? undefined,
    severity: severity === 'info' ? 'UNKNOWN_SEVERITY' : severity.toUpperCase(),
  };
  return {
    metadata: { ...metadata, event_type: 'SCAN_VULN_NETWORK' },
    additional,
    observer: { hostname: 'parapet' },
    principal: host,
    target: { ...host, port: finding.port ?? undefined },
    extensions: { vulns: { vulnerabilities: [vulnerability] } },
  };
}

function alertOf(
  alert: z.infer<typeof alertSchema>,
  rule: z.infer<typeof ruleSchema> | undefined,
  pulledAt: Date,
): PulledAlert {
  const event = samplesSchema.safeParse(Object.values(alert.resultEvents)[0]).data?.eventSamples[0]?.event;
  return {
    id: alert.id,
    category: firstText(rule?.metadata.tactic) ?? 'detection',
    severity: alertSeverityOf(firstText(rule?.metadata.severity)),
    title: rule?.name ?? 'Chronicle alert',
    description: firstText(rule?.metadata.description) ?? '',
    sourceIp: event?.principal?.ip?.[0],
    destinationIp: event?.target?.ip?.[0],
    assetName: firstHost(event?.target?.hostname, event?.principal?.hostname),
    at: alertTimeOf(alert.detectionTimestamp, pulledAt),
    raw: alert,
  };
}
