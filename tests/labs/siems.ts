import { createVerify, generateKeyPairSync } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { type Site, site, tcpLab, type Where } from './servers.js';

// Mocks that check a client against each vendor's protocol. The manual's page on external services names the sources.

export interface Alert {
  text?: string;
  id: number;
  at: Date;
}

export interface Siem {
  settings: Record<string, string>;
  /** The setting that a wrong credential goes in, and one that is wrong. */
  wrong: Record<string, string>;
  /** The id of each event that it took, once for each time. */
  taken: string[];
  alerts: Alert[];
}

export interface Asked {
  method: string;
  path: string;
  query: URLSearchParams;
  headers: IncomingMessage['headers'];
  body: string;
}

type Answer = [status: number, body?: unknown, headers?: Record<string, string>];

/** An event whose text holds this is refused as malformed. */
export const POISON = 'poison';

/** Elastic answers 201 for an event whose text holds this, and keeps it in its failure store. */
export const UNMAPPED = 'unmapped';

export function service(answer: (asked: Asked) => Answer | Promise<Answer>, where?: Where): Promise<Site> {
  return site(
    {
      '*'(url, request, response) {
        text(request)
          .then((body) =>
            answer({
              method: request.method!,
              path: url.pathname,
              query: url.searchParams,
              headers: request.headers,
              body,
            }),
          )
          .then(
            ([status, body = '', headers]) => {
              const type = typeof body === 'string' ? 'text/plain' : 'application/json';
              response
                .writeHead(status, { 'content-type': type, ...headers })
                .end(typeof body === 'string' ? body : JSON.stringify(body));
            },
            (error) => response.writeHead(500, { 'content-type': 'text/plain' }).end(String(error)),
          );
        return undefined;
      },
    },
    where,
  );
}

/** Its search head is in a zone that is called CST, and is eight hours ahead of UTC. */
export async function splunkLab(where?: Where, maxBytes = 1_000_000): Promise<Siem> {
  const [taken, alerts]: [string[], Alert[]] = [[], []];
  const collector = await service(({ method, path, headers, body }) => {
    if (method !== 'POST' || path !== '/services/collector/event') return [404];
    if (headers.authorization !== 'Splunk hec-token') return [403, { text: 'Invalid token', code: 4 }];
    if (!body) return [400, { text: 'No data', code: 5 }];
    if (body.length > maxBytes) return [413, '<html>Content-Length too large</html>'];
    for (const [index, line] of body.split('\n').entries()) {
      const { event, time } = JSON.parse(line);
      if (!event || time > 1e11 || line.includes(POISON))
        return [400, { text: 'Invalid data format', code: 6, 'invalid-event-number': index }];
      taken.push(event.id);
    }
    return [200, { text: 'Success', code: 0 }];
  }, where);
  const search = await service(({ path, headers, body }) => {
    if (headers.authorization !== 'Bearer search-token') return [401];
    if (path === '/services/authentication/current-context') return [200, { entry: [{}] }];
    const form = new URLSearchParams(body);
    if (path !== '/services/search/v2/jobs/export' || form.get('output_mode') !== 'json') return [404];
    if (form.get('search') !== 'search index=notable')
      return [200, JSON.stringify({ messages: [{ type: 'FATAL', text: 'Unknown search command' }] })];
    const rows = alerts
      .filter(
        ({ at }) =>
          +at / 1000 >= Number(form.get('index_earliest')) && +at / 1000 < Number(form.get('index_latest')),
      )
      .map(({ id, at, text }) => ({
        preview: false,
        result: {
          _raw: text,
          event_id: `n${id}`,
          _time:
            form.get('output_time_format') === '%s.%Q'
              ? (+at / 1000).toFixed(3)
              : new Date(+at + 8 * 3_600_000).toISOString().replace('T', ' ').replace('Z', ' CST'),
          ...(form.get('rf') === '*' && {
            rule_title: 'Brute force',
            urgency: 'high',
            src: ['192.0.2.9'],
            dest: 'db.corp.test',
          }),
        },
      }));
    return [
      200,
      [{ preview: true, result: { event_id: 'draft' } }, ...rows]
        .map((row) => `${JSON.stringify(row)}\n\n`)
        .join(''),
    ];
  });
  const settings = {
    endpoint_url: collector.origin,
    hec_token: 'hec-token',
    search_url: search.origin,
    search_token: 'search-token',
  };
  return { settings, wrong: { hec_token: 'wrong-token' }, taken, alerts };
}

export function elasticAlert({ id, at }: Alert) {
  return {
    '@timestamp': at.toISOString(),
    'kibana.alert.uuid': String(id).padStart(6, '0'),
    'kibana.alert.rule.name': 'Brute force',
    'kibana.alert.severity': 'high',
    'source.ip': '192.0.2.9',
    'host.name': 'db.corp.test',
  };
}

export async function elasticLab(where?: Where) {
  const [taken, alerts]: [string[], Alert[]] = [[], []];
  /** Runs once a request has had its effect, and may answer in its place. */
  const hooks: {
    isDown?: boolean;
    after?: (asked: Asked) => Promise<void>;
    isBusy?: (id: string) => boolean;
  } = {};
  const answer = ({ path, headers, body }: Asked): Answer => {
    if (hooks.isDown)
      return [503, { error: { type: 'unavailable', reason: 'It is starting' } }, { 'retry-after': '1' }];
    if (headers.authorization !== 'ApiKey a2V5LWtleQ==')
      return [401, { error: { type: 'security_exception', reason: 'unable to authenticate' } }];
    if (path === '/_security/_authenticate') return [200, { username: 'parapet' }];
    if (path.endsWith('/_bulk')) {
      if (headers['content-type'] !== 'application/x-ndjson' || !body.endsWith('\n')) return [400];
      const lines = body.trimEnd().split('\n');
      const items = lines
        .filter((_, index) => index % 2 === 0)
        .map((line, index) => {
          const [id, document] = [JSON.parse(line).create._id, lines[index * 2 + 1]!];
          if (hooks.isBusy?.(id)) return { status: 429, error: { type: 'es_rejected_execution_exception' } };
          if (document.includes(UNMAPPED)) return { status: 201, failure_store: 'used' };
          if (document.includes(POISON) || !JSON.parse(document)['@timestamp'])
            return { status: 400, error: { type: 'mapper_parsing_exception', reason: 'bad' } };
          const status = taken.includes(id) ? 409 : 201;
          taken.push(id);
          return { status };
        });
      return [
        200,
        { errors: items.some(({ status }) => status > 201), items: items.map((create) => ({ create })) },
      ];
    }
    const { size, query, search_after: after } = JSON.parse(body);
    const { gte, lte } = query?.range['@timestamp'] ?? {};
    const hits = alerts
      .map(elasticAlert)
      .map((alert) => ({
        _id: alert['kibana.alert.uuid'],
        sort: [alert['@timestamp'], alert['kibana.alert.uuid']],
        fields: Object.fromEntries(Object.entries(alert).map(([key, value]) => [key, [value]])),
      }))
      .filter(({ sort }) => sort[0]! >= gte && sort[0]! <= lte && (!after || sort.join() > after.join()))
      .sort((a, b) => a.sort.join().localeCompare(b.sort.join()));
    const total = path.startsWith('/.alerts-') ? 1 : 0;
    return [200, { timed_out: false, _shards: { total, failed: 0 }, hits: { hits: hits.slice(0, size) } }];
  };
  const lab = await service(async (asked) => {
    const response = answer(asked);
    if (response[0] === 200) await hooks.after?.(asked);
    return response;
  }, where);
  return {
    settings: { endpoint_url: lab.origin, api_key: 'a2V5LWtleQ==' },
    wrong: { api_key: 'wrong-key' },
    taken,
    alerts,
    hooks,
    lab,
  };
}

export async function sentinelLab(): Promise<Siem> {
  const [taken, alerts]: [string[], Alert[]] = [[], []];
  const lab: Site = await service(({ method, path, query, headers, body }) => {
    if (path === '/tenant/oauth2/v2.0/token') {
      const form = new URLSearchParams(body);
      if (form.get('grant_type') !== 'client_credentials' || form.get('client_secret') !== 'client-secret')
        return [401, { error: 'invalid_client', error_description: 'AADSTS7000215: Invalid client secret' }];
      return [200, { access_token: `for:${form.get('scope')}`, expires_in: 3599 }];
    }
    if (path === '/dataCollectionRules/dcr-1/streams/Custom-Parapet_CL') {
      if (headers.authorization !== 'Bearer for:https://monitor.azure.com/.default') return [401];
      const records: Record<string, string>[] = JSON.parse(body);
      const isValid = records.every(
        (record) => record.TimeGenerated && !['id', 'Title', 'Type'].some((name) => name in record),
      );
      if (!isValid || body.includes(POISON) || query.get('api-version') !== '2023-01-01')
        return [400, { error: { code: 'InvalidContent', message: 'bad' } }];
      taken.push(...records.flatMap(({ EventId }) => (EventId!.startsWith('test-') ? [] : [EventId!])));
      return [204];
    }
    if (headers.authorization !== `Bearer for:${lab.origin}/.default`) return [401];
    if (
      !path.startsWith(
        '/subscriptions/s/resourceGroups/g/providers/Microsoft.OperationalInsights/workspaces/w/',
      )
    )
      return [404];
    if (path.endsWith('/entities'))
      return method === 'POST'
        ? [
            200,
            {
              entities: [
                { kind: 'Host', properties: { hostName: 'db.corp.test' } },
                { kind: 'Ip', properties: { address: '192.0.2.9' } },
              ],
            },
          ]
        : [405];
    const since = / ge (\S+)$/.exec(query.get('$filter') ?? '')?.[1] ?? '';
    const all = alerts
      .filter(({ at }) => at.toISOString() >= since)
      .slice(0, Number(query.get('$top') ?? Infinity));
    const skip = Number(query.get('$skipToken'));
    query.set('$skipToken', String(skip + 50));
    const value = all.slice(skip, skip + 50).map(({ id, at }) => ({
      name: `guid-${id}`,
      properties: {
        title: 'Brute force',
        severity: 'High',
        status: 'New',
        createdTimeUtc: at.toISOString(),
      },
    }));
    return [200, { value, nextLink: skip + 50 < all.length ? `${lab.origin}${path}?${query}` : undefined }];
  });
  const settings = {
    endpoint_url: lab.origin,
    login_url: lab.origin,
    management_url: lab.origin,
    tenant_id: 'tenant',
    client_id: 'c',
    client_secret: 'client-secret',
    rule_id: 'dcr-1',
    subscription_id: 's',
    resource_group: 'g',
    workspace: 'w',
  };
  return { settings, wrong: { client_secret: 'wrong-secret' }, taken, alerts };
}

async function syslogLab(id: RegExp) {
  const taken: string[] = [];
  const lab = await tcpLab((socket) =>
    createInterface(socket).on('line', (line) => taken.push(id.exec(line)![1]!)),
  );
  return { taken, endpoint_url: `tcp://${lab.endpoint}` };
}

export async function qradarLab(): Promise<Siem> {
  const alerts: Alert[] = [];
  const { taken, endpoint_url } = await syslogLab(/\^eventId=([^^]+)/);
  const lab = await service(({ path, query, headers }) => {
    if (headers.sec !== 'service-token') return [401, { message: 'No SEC header present in request' }];
    if (path === '/api/siem/source_addresses/1') return [200, { source_ip: '192.0.2.9' }];
    if (path === '/api/siem/local_destination_addresses/2')
      return [200, { local_destination_ip: '10.9.8.7' }];
    const [, first, last] = /^items=(\d+)-(\d+)$/.exec(headers.range ?? '') ?? [];
    const [, since = 0, after = -1] =
      /^last_persisted_time > (\d+) and id > (-?\d+)$/.exec(query.get('filter') ?? '') ?? [];
    if (path !== '/api/siem/offenses' || !last || (query.has('filter') && query.get('sort') !== '+id'))
      return [422, { code: 1005, message: 'Invalid parameter' }];
    const offenses = alerts
      .filter(({ id, at }) => +at > Number(since) && id > Number(after))
      .slice(Number(first), Number(last) + 1);
    return [
      200,
      offenses.map(({ id, at }) => ({
        id,
        description: 'Brute\n force\n',
        severity: 7,
        status: 'OPEN',
        start_time: +at,
        source_address_ids: [1],
        local_destination_address_ids: [2],
      })),
    ];
  });
  return {
    settings: { endpoint_url, console_url: lab.origin, token: 'service-token' },
    wrong: { token: 'wrong-token' },
    taken,
    alerts,
  };
}

export async function arcsightLab(): Promise<Siem> {
  const alerts: Alert[] = [];
  const { taken, endpoint_url } = await syslogLab(/ externalId=(\S+)/);
  const sessions = new Set<string>();
  const lab = await service(({ path, query, body }) => {
    const method = path.split('/').at(-1);
    if (query.get('alt') !== 'json' || !path.startsWith('/www/')) return [404];
    if (method === 'login') {
      if (JSON.parse(body)['log.login']['log.password'] !== 'esm password')
        return [401, '<html>Failed</html>'];
      const session = `session-${lab.requests.length}`;
      sessions.add(session);
      return [200, { 'log.loginResponse': { 'log.return': session } }];
    }
    if (!sessions.has(query.get('authToken')!)) return [401];
    if (method === 'logout') return [200, { done: sessions.delete(query.get('authToken')!) }];
    const ids = alerts.map(({ id }) => `case+${id}==`);
    if (method === 'findAllIds')
      return [
        200,
        {
          'cas.findAllIdsResponse': ids.length === 0 ? '' : { 'cas.return': ids.length === 1 ? ids[0] : ids },
        },
      ];
    const { at } = alerts[ids.indexOf(query.get('resourceId')!)]!;
    return [
      200,
      {
        'cas.getResourceByIdResponse': {
          'cas.return': {
            name: 'Brute force',
            consequenceSeverity: 'CRITICAL',
            createdTimestamp: +at,
            modifiedTimestamp: +at,
          },
        },
      },
    ];
  });
  return {
    settings: { endpoint_url, manager_url: lab.origin, username: 'u', password: 'esm password' },
    wrong: { password: 'wrong-password' },
    taken,
    alerts,
  };
}

export async function chronicleLab(): Promise<Siem> {
  const [taken, alerts]: [string[], Alert[]] = [[], []];
  const [own, other] = [0, 1].map(() => generateKeyPairSync('rsa', { modulusLength: 2048 }));
  const instance = '/v1alpha/projects/p/locations/us/instances/i';
  const lab: Site = await service(({ path, query, headers, body }) => {
    if (path === '/token') {
      const [head, claims, signature] = new URLSearchParams(body).get('assertion')!.split('.');
      const { aud, exp, iat } = JSON.parse(Buffer.from(claims!, 'base64url').toString());
      const isSigned = createVerify('RSA-SHA256')
        .update(`${head}.${claims}`)
        .verify(own!.publicKey, signature!, 'base64url');
      if (!isSigned || aud !== `${lab.origin}/token` || exp - iat > 3600)
        return [400, { error: 'invalid_grant', error_description: 'Invalid JWT Signature.' }];
      return [200, { access_token: 'google-token', expires_in: 3599 }];
    }
    if (headers.authorization !== 'Bearer google-token') return [401];
    if (path === instance) return [200, { name: instance }];
    if (path === `${instance}/events:import`) {
      const events: { udm: any }[] = JSON.parse(body).inlineSource.events;
      const isValid = events.every(
        ({ udm }) =>
          udm.metadata.event_timestamp &&
          (udm.metadata.event_type === 'GENERIC_EVENT' || (udm.target && udm.extensions.vulns)),
      );
      if (!isValid || body.includes(POISON))
        return [400, { error: { code: 400, message: 'Invalid event', status: 'INVALID_ARGUMENT' } }];
      taken.push(...events.map(({ udm }) => udm.metadata.product_log_id));
      return [200, {}];
    }
    const within = alerts.filter(
      ({ at }) =>
        at.toISOString() >= query.get('timeRange.start_time')! &&
        at.toISOString() < query.get('timeRange.end_time')!,
    );
    if (within.length === 0) return [200, {}];
    const event = { principal: { ip: ['192.0.2.9'] }, target: { hostname: 'db.corp.test' } };
    const listed = within.slice(0, 20).map(({ id, at }) => ({
      id: `de_${id}`,
      detectionTimestamp: at.toISOString(),
      resultEvents: { e: { eventSamples: [{ event }] } },
    }));
    return [
      200,
      {
        ruleAlerts: [
          {
            ruleMetadata: { properties: { name: 'Brute force', metadata: { severity: 'High' } } },
            alerts: listed,
          },
        ],
        tooManyAlerts: within.length > 20 || undefined,
      },
    ];
  });
  const keyFile = ({ privateKey }: NonNullable<typeof own>) =>
    JSON.stringify({
      client_email: 'parapet@p.test',
      private_key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
      token_uri: `${lab.origin}/token`,
    });
  return {
    settings: { endpoint_url: lab.origin, project_id: 'p', instance_id: 'i', service_account: keyFile(own!) },
    wrong: { service_account: keyFile(other!) },
    taken,
    alerts,
  };
}

export const SIEM_LABS = {
  splunk: splunkLab,
  elastic: elasticLab,
  sentinel: sentinelLab,
  qradar: qradarLab,
  arcsight: arcsightLab,
  chronicle: chronicleLab,
};

/** So many alerts of the last minutes, a tenth of a second apart. */
export function alertsOf(count: number, first = 0): Alert[] {
  return Array.from({ length: count }, (_, index) => ({
    id: first + index,
    at: new Date(Date.now() - 2000 - index * 100),
  }));
}
