import * as z from 'zod';
import { ExternalError } from '../../../platform/external/errors.js';
import type { Severity } from '../../../shared/contracts/finding.js';
import { alertTimeOf, firstText } from './fields.js';
import { cefOf } from './line-formats.js';
import type { Link } from './link.js';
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

  async test(link) {
    const caveat = await testSyslog(link);
    if (link.settings.manager_url) await logOut(link, await logIn(link));
    return caveat;
  },

  send: (link, events) => sendSyslog(link, events, cefOf),

  async *pull(link, { from, to }) {
    const token = await logIn(link);
    try {
      // A list of one comes as the bare value.
      const listed = z.union([z.array(z.string()), z.string()]).default([]);
      const ids = [await askCases(link, listed, 'findAllIds', { authToken: token })].flat();
      if (ids.length > MAX_CASES)
        throw new ExternalError(`ESM shows this user more than ${MAX_CASES} cases. Give it access to fewer.`);
      for (const id of ids) {
        const found = await askCases(link, caseSchema, 'getResourceById', {
          authToken: token,
          resourceId: id,
        });
        const isFresh = alertTimeOf(firstText(found.modifiedTimestamp), to) >= from;
        if (isFresh && found.stage !== 'CLOSED') yield [alertOf(id, found, to)];
      }
    } finally {
      await logOut(link, token);
    }
  },
};

function managerOf(link: Link): string {
  return `${link.setting('manager_url').replace(/(\/www)?\/*$/, '')}/www`;
}

function logIn(link: Link): Promise<string> {
  return link.token('session', async () => {
    const schema = z.object({ 'log.loginResponse': z.object({ 'log.return': z.string() }) });
    const response = await link.read(schema, managerOf(link), {
      path: 'core-service/rest/LoginService/login?alt=json',
      json: {
        'log.login': { 'log.login': link.setting('username'), 'log.password': link.setting('password') },
      },
    });
    return { value: response['log.loginResponse']['log.return'], seconds: 0 };
  });
}

/** Failure is ignored, since the session expires anyway. */
async function logOut(link: Link, authToken: string): Promise<void> {
  const path = `core-service/rest/LoginService/logout?${new URLSearchParams({ authToken, alt: 'json' })}`;
  await link.request(managerOf(link), { path }).catch(() => {});
}

async function askCases<Value>(
  link: Link,
  schema: z.ZodType<Value>,
  method: string,
  query: Record<string, string>,
): Promise<Value> {
  const path = `manager-service/rest/CaseService/${method}?${new URLSearchParams({ ...query, alt: 'json' })}`;
  const name = `cas.${method}Response`;
  // An empty list comes as an empty text in place of the object.
  const inner = z.preprocess((value) => value || {}, z.object({ 'cas.return': schema }));
  const response = await link.read(z.object({ [name]: inner }), managerOf(link), { path });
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
