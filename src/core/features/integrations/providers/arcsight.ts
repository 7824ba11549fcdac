import * as z from 'zod';
import { ExternalError } from '../../../platform/external/errors.js';
import type { Severity } from '../../../shared/contracts/finding.js';
import type { DestinationClient } from './client.js';
import { alertTimeOf, firstText } from './fields.js';
import { cefOf } from './line-formats.js';
import type { Provider, PulledAlert } from './provider.js';
import { sendSyslog, testSyslog } from './syslog.js';

/** ESM has no filter by time, so every case is read on every pull. */
const MAX_CASES = 2000;

const caseSchema = z.looseObject({
  name: z.string(),
  description: z.string().nullish(),
  stage: z.string().optional(),
});

export const arcsight: Provider = {
  batchSize: 200,

  async test(client) {
    const caveat = await testSyslog(client);
    if (client.settings.manager_url) await logOut(client, await logIn(client));
    return caveat;
  },

  send: (client, events) => sendSyslog(client, events, cefOf),

  async *pull(client, { from, to }) {
    const token = await logIn(client);
    try {
      // A list of one comes as the bare value.
      const listed = z.union([z.array(z.string()), z.string()]).default([]);
      const ids = [await askCases(client, listed, 'findAllIds', { authToken: token })].flat();
      if (ids.length > MAX_CASES)
        throw new ExternalError(`ESM shows this user more than ${MAX_CASES} cases. Give it access to fewer.`);
      for (const id of ids) {
        const found = await askCases(client, caseSchema, 'getResourceById', {
          authToken: token,
          resourceId: id,
        });
        const isFresh = alertTimeOf(firstText(found.modifiedTimestamp), to) >= from;
        if (isFresh && found.stage !== 'CLOSED') yield [alertOf(id, found, to)];
      }
    } finally {
      await logOut(client, token);
    }
  },
};

function managerOf(client: DestinationClient): string {
  return `${client.setting('manager_url').replace(/(\/www)?\/*$/, '')}/www`;
}

function logIn(client: DestinationClient): Promise<string> {
  return client.token('session', async () => {
    const schema = z.object({ 'log.loginResponse': z.object({ 'log.return': z.string() }) });
    const response = await client.read(schema, managerOf(client), {
      path: 'core-service/rest/LoginService/login?alt=json',
      json: {
        'log.login': { 'log.login': client.setting('username'), 'log.password': client.setting('password') },
      },
    });
    return { value: response['log.loginResponse']['log.return'], seconds: 0 };
  });
}

/** Failure is ignored, since the session expires anyway. */
async function logOut(client: DestinationClient, authToken: string): Promise<void> {
  const path = `core-service/rest/LoginService/logout?${new URLSearchParams({ authToken, alt: 'json' })}`;
  await client.request(managerOf(client), { path }).catch(() => {});
}

async function askCases<Value>(
  client: DestinationClient,
  schema: z.ZodType<Value>,
  method: string,
  query: Record<string, string>,
): Promise<Value> {
  const path = `manager-service/rest/CaseService/${method}?${new URLSearchParams({ ...query, alt: 'json' })}`;
  const name = `cas.${method}Response`;
  // An empty list comes as an empty text in place of the object.
  const inner = z.preprocess((value) => value || {}, z.object({ 'cas.return': schema }));
  const response = await client.read(z.object({ [name]: inner }), managerOf(client), { path });
  return (response[name] as { 'cas.return': Value })['cas.return'];
}

function alertOf(id: string, found: z.infer<typeof caseSchema>, pulledAt: Date): PulledAlert {
  const severities: Record<string, Severity> = {
    CATASTROPHIC: 'critical',
    CRITICAL: 'high',
    MARGINAL: 'medium',
    INSIGNIFICANT: 'low',
  };
  return {
    id,
    category: 'case',
    severity: severities[firstText(found.consequenceSeverity) ?? ''] ?? 'medium',
    title: found.name,
    description: found.description ?? '',
    at: alertTimeOf(firstText(found.createdTimestamp), pulledAt),
    raw: found,
  };
}
