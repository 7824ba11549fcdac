import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { freePort } from '../labs/ports.js';
import { elasticAlert } from '../labs/siems.js';
import { estateIn } from '../support/jobs.js';
import { atEnd, scratchFolder, waitFor } from '../support/resources.js';
import { installation } from '../support/server.js';

const HOME = process.env.PARAPET_TEST_ELASTICSEARCH;

/** One node of the Elasticsearch or OpenSearch in that folder, with its files in a scratch folder. */
async function cluster(home: string): Promise<string> {
  const program = existsSync(join(home, 'bin/elasticsearch')) ? 'elasticsearch' : 'opensearch';
  const [folder, port] = [scratchFolder(), await freePort()];
  const config = join(folder, 'config');
  mkdirSync(config);
  copyFileSync(join(home, 'config/log4j2.properties'), join(config, 'log4j2.properties'));
  writeFileSync(join(config, 'jvm.options'), '-Xms512m\n-Xmx512m\n18-:-Djava.security.manager=allow\n');
  const settings = {
    'path.data': join(folder, 'data'),
    'path.logs': join(folder, 'logs'),
    'http.port': port,
    'transport.port': await freePort(),
    'network.host': '127.0.0.1',
    'discovery.type': 'single-node',
    'cluster.routing.allocation.disk.threshold_enabled': false,
    ...(program === 'elasticsearch' && { 'xpack.security.enabled': false }),
  };
  writeFileSync(join(config, `${program}.yml`), JSON.stringify(settings));
  const child = execa(join(home, 'bin', program), {
    env: { ES_PATH_CONF: config, OPENSEARCH_PATH_CONF: config },
    reject: false,
    all: true,
  });
  atEnd(() => child.kill('SIGKILL') && child);
  const url = `http://127.0.0.1:${port}`;
  const isUp = () =>
    fetch(`${url}/_cluster/health?wait_for_status=yellow`).then(
      ({ ok }) => ok,
      () => false,
    );
  await Promise.race([waitFor(program, isUp), child.then(({ all }) => Promise.reject(new Error(all)))]);
  return url;
}

// It takes a JVM and half a minute, so it runs only where that variable names an installation.
test.runIf(HOME)(
  'a real cluster stores each event once, refuses one alone, and is paged through',
  { timeout: 240_000 },
  async () => {
    const url = await cluster(HOME!);
    const ask = async (method: string, path: string, body?: object | string): Promise<any> => {
      const response = await fetch(url + path, {
        method,
        headers: { 'content-type': 'application/json' },
        body: typeof body === 'string' ? body : JSON.stringify(body),
      });
      expect(response.ok, await response.clone().text()).toBe(true);
      return response.json();
    };
    // A finding with a CVE does not fit this mapping.
    const mappings = { properties: { vulnerability: { properties: { id: { type: 'integer' } } } } };
    await ask('PUT', '/_index_template/parapet', {
      index_patterns: ['logs-parapet.*'],
      priority: 500,
      data_stream: {},
      template: { mappings },
    });

    const base = await installation();
    const { call, run, report } = await estateIn(base);
    const { id } = await call('createSiemIntegration', {
      name: 'Real',
      provider: 'elastic',
      settings: { endpoint_url: url, api_key: 'not-checked' },
    });
    await report(
      ...Array.from({ length: 450 }, (_, rule) => ({
        host: 'a.corp.test',
        rule,
        cves: rule === 7 ? ['CVE-2020-0001'] : [],
      })),
    );
    const queued = await base.db.selectFrom('outbox').selectAll().execute();
    await run('outbox', id);
    // As after a crash between sending and noting it.
    await base.db
      .insertInto('outbox')
      .values(queued)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    await run('outbox', id);
    await ask('POST', '/_refresh');
    expect((await ask('GET', '/logs-parapet.findings-default/_count')).count).toBe(449);
    expect((await base.folder.call('listDeliveries', { id })).deliveries).toMatchObject([
      { status: 'failed', error: expect.stringMatching(/parsing_exception/) },
    ]);

    await run('siem', id);
    const index = '/.alerts-security.alerts-default';
    await ask('PUT', index, { mappings: { properties: { 'kibana.alert.uuid': { type: 'keyword' } } } });
    const at = new Date(Date.now() - 5000);
    const lines = Array.from(
      { length: 1200 },
      (_, alert) => `{"index":{}}\n${JSON.stringify(elasticAlert({ id: alert, at }))}\n`,
    );
    await ask('POST', `${index}/_bulk?refresh=true`, lines.join(''));
    await run('siem', id);
    await run('siem', id);
    const { total, events } = await call('listSiemEvents');
    expect([total, events[0]]).toMatchObject([
      1200,
      { title: 'Brute force', source_ip: '192.0.2.9', occurred_at: at.toISOString() },
    ]);
  },
);
