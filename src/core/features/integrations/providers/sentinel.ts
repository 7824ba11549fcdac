import * as z from 'zod';
import type { OutgoingEvent } from '../../outbox/events.js';
import type { Call, DestinationClient } from './client.js';
import { alertSeverityOf, alertTimeOf, firstText } from './fields.js';
import { type Provider, type PulledAlert, sendOrSplit, testBySending } from './provider.js';

const INCIDENTS_VERSION = 'api-version=2024-03-01';

const incidentSchema = z.looseObject({
  name: z.string(),
  properties: z.looseObject({
    title: z.string().nullish(),
    description: z.string().nullish(),
    severity: z.string().optional(),
    status: z.string().optional(),
    createdTimeUtc: z.string().optional(),
    additionalData: z.looseObject({ tactics: z.array(z.string()).optional() }).optional(),
  }),
});

const pageSchema = z.object({ value: z.array(incidentSchema), nextLink: z.string().nullish() });

const entitiesSchema = z.object({
  entities: z
    .array(z.object({ kind: z.string(), properties: z.record(z.string(), z.unknown()) }))
    .default([]),
});

export const sentinel: Provider = {
  batchSize: 50,

  async test(client) {
    // A token proves only the secret. Sending a record also proves the role on the data collection rule.
    await testBySending(sentinel, client);
    if (client.settings.workspace)
      await manage(client, pageSchema, { path: `${incidentsOf(client)}?${INCIDENTS_VERSION}&$top=1` });
    return 'One record of the type connection.test was sent. Columns that the stream does not declare are dropped unnoticed.';
  },

  async send(client, events) {
    const credentials = await signIn(client, client.setting('monitor_audience'));
    const [rule, stream] = ['rule_id', 'stream'].map((key) => encodeURIComponent(client.setting(key)));
    const path = `dataCollectionRules/${rule}/streams/${stream}?api-version=2023-01-01`;
    return sendOrSplit(events, (some) =>
      client.request(client.setting('endpoint_url'), { path, credentials, json: some.map(recordOf) }),
    );
  },

  async *pull(client, { from, to }) {
    const filter = encodeURIComponent(`properties/lastModifiedTimeUtc ge ${from.toISOString()}`);
    const order = encodeURIComponent('properties/lastModifiedTimeUtc asc');
    // No $top, which is specified as a limit on all results and not on a page.
    let path: string | null | undefined =
      `${incidentsOf(client)}?${INCIDENTS_VERSION}&$filter=${filter}&$orderby=${order}`;
    while (path) {
      const page: z.infer<typeof pageSchema> = await manage(client, pageSchema, { path });
      const alerts: PulledAlert[] = [];
      for (const incident of page.value) {
        if (incident.properties.status !== 'Closed') alerts.push(await alertOf(client, incident, to));
      }
      yield alerts;
      path = page.nextLink;
    }
  },
};

function signIn(client: DestinationClient, audience: string): Promise<Record<string, string>> {
  const base = client.setting('login_url').replace(/\/+$/, '');
  return client.bearer(
    audience,
    `${base}/${encodeURIComponent(client.setting('tenant_id'))}/oauth2/v2.0/token`,
    {
      grant_type: 'client_credentials',
      client_id: client.setting('client_id'),
      client_secret: client.setting('client_secret'),
      scope: `${audience.replace(/\/+$/, '')}/.default`,
    },
  );
}

async function manage<Value>(
  client: DestinationClient,
  schema: z.ZodType<Value>,
  call: Call,
): Promise<Value> {
  const base = client.setting('management_url');
  return client.read(schema, base, { ...call, credentials: await signIn(client, base) });
}

function incidentsOf(client: DestinationClient): string {
  const [subscription, group, workspace] = ['subscription_id', 'resource_group', 'workspace'].map((key) =>
    encodeURIComponent(client.setting(key)),
  );
  return `subscriptions/${subscription}/resourceGroups/${group}/providers/Microsoft.OperationalInsights/workspaces/${workspace}/providers/Microsoft.SecurityInsights/incidents`;
}

/** `id`, `Title` and `Type` are names that a table may not have. */
function recordOf({ id, type, at, project, severity, title, url, finding }: OutgoingEvent): object {
  return {
    TimeGenerated: at,
    EventId: id,
    EventType: type,
    Project: project,
    Severity: severity,
    Summary: title,
    Link: url,
    Finding: finding,
  };
}

async function alertOf(
  client: DestinationClient,
  incident: z.infer<typeof incidentSchema>,
  pulledAt: Date,
): Promise<PulledAlert> {
  const path = `${incidentsOf(client)}/${encodeURIComponent(incident.name)}/entities?${INCIDENTS_VERSION}`;
  const { entities } = await manage(client, entitiesSchema, { path, body: '' });
  const entity = (kind: string, key: string): string | undefined =>
    firstText(entities.find((one) => one.kind === kind)?.properties[key]);
  const { title, description, severity, createdTimeUtc, additionalData } = incident.properties;
  return {
    id: incident.name,
    category: additionalData?.tactics?.[0] ?? 'incident',
    severity: alertSeverityOf(severity),
    title: title ?? 'Sentinel incident',
    description: description ?? '',
    sourceIp: entity('Ip', 'address'),
    assetName: entity('Host', 'hostName'),
    at: alertTimeOf(createdTimeUtc, pulledAt),
    raw: incident,
  };
}
