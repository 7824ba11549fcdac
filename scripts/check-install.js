// Installs Parapet outside the checkout, from a tarball and from a git URL, and scans with each.
// The git install takes the last commit. Installing needs the registry; the scans are sealed.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { checkEmbedding, HOST_PACKAGES, USER_COMPILER } from './check-embedding.js';
import { ensureBuilt, ensureInstalled, root } from './checkout.js';

const USES_THE_LIBRARY = `
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Report, scan } from 'parapet';
import { reportSchema } from 'parapet/contracts';

const server = createServer(({ url }, response) =>
  response.writeHead(url === '/' ? 200 : 404, { 'content-type': 'text/html' }).end('<p>'),
);
await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
const report: Report = await scan(\`http://127.0.0.1:\${(server.address() as AddressInfo).port}\`);
server.close();
// @ts-expect-error The types are real: this is no status.
const status: 'other' = report.scan.status;
console.log(JSON.stringify(reportSchema.parse(report)));
`;

function output(command, args, cwd) {
  return execFileSync(command, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });
}

function install(name, source, ...options) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  output(
    'npm',
    ['install', '--prefix', folder, '--prefer-offline', '--no-audit', '--no-fund', ...options, source],
    folder,
  );
  return folder;
}

function runSealed(...command) {
  const noUserData = ['env', '-u', 'PARAPET_HOME', '-u', 'PARAPET_DATABASE_URL', '-u', 'XDG_DATA_HOME'];
  const home = ['sh', '-c', 'HOME=$(mktemp -d) exec "$@"', 'sh'];
  return output(process.execPath, ['scripts/sealed.js', ...noUserData, ...home, ...command], root);
}

function assertScans(what, ...command) {
  const report = JSON.parse(runSealed(...command));
  assert.equal(report.scan.status, 'completed');
  assert.ok(report.findings.some(({ check }) => check === 'missing-content-security-policy'));
  console.log(`It scans, installed ${what}.`);
}

ensureInstalled();
ensureBuilt();
const scratch = mkdtempSync(join(tmpdir(), 'parapet-install-'));
chmodSync(scratch, 0o755);
try {
  const tarball = join(
    scratch,
    output('npm', ['pack', '--pack-destination', scratch], root).trim().split('\n').at(-1),
  );
  const global = install('global', tarball, '--global');
  assertScans('globally from a tarball', join(global, 'bin/parapet'), 'demo', '-f', 'json');

  const pdf = runSealed(join(global, 'bin/parapet'), 'demo', '-f', 'pdf');
  assert.match(pdf, /^%PDF-.*%%EOF\n$/s);
  console.log('It finds its fonts, and writes a PDF.');

  const gitUrl = `git+${pathToFileURL(root).href.replace(/\/$/, '')}`;
  const project = install('project', gitUrl);
  assertScans('from a git URL', join(project, 'node_modules/.bin/parapet'), 'demo', '-f', 'json');

  writeFileSync(join(project, 'use.ts'), USES_THE_LIBRARY);
  const types = ['--types', 'node', '--typeRoots', join(root, 'node_modules/@types')];
  output(process.execPath, [...USER_COMPILER, ...types, 'use.ts'], project);
  assertScans('as a library, with its types', 'node', join(project, 'use.js'));

  await checkEmbedding(install('host', tarball, ...HOST_PACKAGES));
  console.log('It works inside another application, as a plugin and as a component.');
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
