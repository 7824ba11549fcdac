import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { lacks } from '../support/programs.js';
import { scratchFolder } from '../support/resources.js';
import { type Application, rounds, watchFiles } from './changes.js';
import { file, startGroup } from './daemons.js';
import { LabClient } from './lab-client.js';
import { type PageTypes, under } from './page-types.js';
import { freePort } from './ports.js';

const ADMIN = { user: 'keeper', password: 'verdaccio-lab-password' };
const DATA = '/-/verdaccio/data/';

/** Its screens are drawn by scripts, so each is known by the data that it asks for. */
const PAGE_TYPES: PageTypes = {
  anonymous: under(
    DATA,
    String.raw`packages sidebar/{walls:(walls|mortar)\d*} package/readme/{walls:(walls|mortar)\d*}`,
  ),
  signedIn: under(DATA, 'sidebar/@private/{payroll} package/readme/@private/{payroll}'),
};

/** Verdaccio's own log has no line that holds both the request and its status. */
const logRequests = (path: string) => `
  require('node:diagnostics_channel').subscribe('http.server.response.finish', ({ request, response }) =>
    require('node:fs').appendFileSync(${JSON.stringify(path)},
      [new Date().toISOString(), request.method, request.originalUrl ?? request.url, response.statusCode].join(' ') + '\\n'));`;

export function lacksVerdaccio(): boolean {
  return lacks('verdaccio', 'tar');
}

async function publish(origin: string, name: string, dependencies: object = {}): Promise<void> {
  const [folder, readme] = [scratchFolder(), `# ${name}\n\nAll about ${name}.\n`];
  const manifest = { name, version: '1.0.0', description: `The ${name} package`, dependencies };
  mkdirSync(join(folder, 'package'));
  writeFileSync(join(folder, 'package/package.json'), JSON.stringify(manifest));
  await execa('tar', ['-czf', 'packed.tgz', 'package'], { cwd: folder });
  const [data, packed] = [readFileSync(join(folder, 'packed.tgz')), `${name.split('/').at(-1)}-1.0.0.tgz`];
  const dist = {
    tarball: `${origin}/${name}/-/${packed}`,
    shasum: createHash('sha1').update(data).digest('hex'),
  };
  const response = await fetch(`${origin}/${name.replace('/', '%2f')}`, {
    method: 'PUT',
    headers: {
      authorization: `Basic ${btoa(`${ADMIN.user}:${ADMIN.password}`)}`,
      'content-type': 'application/json',
    },
    body: JSON.stringify({
      name,
      readme,
      'dist-tags': { latest: '1.0.0' },
      versions: { '1.0.0': { ...manifest, readme, dist } },
      _attachments: { [packed]: { data: data.toString('base64'), length: data.length } },
    }),
  });
  if (!response.ok) throw new Error(`${response.status} for ${name}: ${await response.text()}`);
}

/**
 * Verdaccio without an uplink, with public packages, private ones under `@private`, and the second user `member`. Its
 * sign-in is a dialog of its start page, and its session a token in local storage.
 */
export async function verdaccio({ scale = 1 } = {}): Promise<Application> {
  const [folder, port, accessLog] = [scratchFolder(), await freePort(), file('access.log', '')];
  const origin = `http://127.0.0.1:${port}`;
  const hash = createHash('sha1').update(ADMIN.password).digest('base64');
  writeFileSync(join(folder, 'htpasswd'), `${ADMIN.user}:{SHA}${hash}\nmember:{SHA}${hash}\n`);
  const config = {
    storage: join(folder, 'storage'),
    auth: { htpasswd: { file: join(folder, 'htpasswd') } },
    uplinks: {},
    packages: {
      '@private/*': { access: ADMIN.user, publish: ADMIN.user, unpublish: ADMIN.user },
      '**': { access: '$all', publish: '$authenticated', unpublish: '$authenticated' },
    },
    web: { gravatar: false },
    listen: `127.0.0.1:${port}`,
    log: { type: 'stdout', level: 'fatal' },
  };
  await startGroup('verdaccio', ['--config', file('config.yaml', JSON.stringify(config))], port, {
    NODE_OPTIONS: `--require ${file('log.cjs', logRequests(accessLog))}`,
  });
  for (const n of rounds(scale)) {
    await publish(origin, `mortar${n}`);
    await publish(origin, `walls${n}`, { [`mortar${n}`]: '^1.0.0' });
    await publish(origin, `@private/payroll${n}`);
  }

  const signedIn = await fetch(`${origin}/-/verdaccio/sec/login`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ username: ADMIN.user, password: ADMIN.password }),
  });
  const { token } = (await signedIn.json()) as { token: string };
  return {
    origin,
    login: { url: `${origin}/`, ...ADMIN },
    admin: new LabClient(origin, { authorization: `Bearer ${token}` }),
    accessLog,
    pageTypes: PAGE_TYPES,
    watch: watchFiles(folder),
  };
}
