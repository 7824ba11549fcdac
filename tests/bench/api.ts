import { readFileSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { gitea } from '../labs/gitea.js';
import { Cli } from '../support/cli.js';
import { addLimit, addRow, verdict } from './table.js';

/** A server logs a request only after it has answered. */
const LOG_DELAY_MS = 500;

/** The GET operations to which the server's own log shows no 2xx. A request counts for the most specific path only. */
function unanswered({ basePath, paths }: { basePath: string; paths: Record<string, object> }, log: string) {
  const reads = Object.keys(paths).filter((path) => 'get' in paths[path]!);
  const fixedLength = (path: string) => path.replace(/\{[^}]*\}/g, '').length;
  const routes = reads
    .toSorted((a, b) => fixedLength(b) - fixedLength(a))
    .map((path) => ({
      path,
      pattern: RegExp(`^${basePath}${path.replaceAll('.', '\\.').replace(/\{[^}]*\}/g, '[^/]+')}$`),
    }));
  const answered = [...log.matchAll(/ GET ([^ ?]+)\S* 2\d\d$/gm)].map(
    ([, path]) => routes.find(({ pattern }) => pattern.test(path!))?.path,
  );
  return { total: reads.length, missed: reads.filter((path) => !answered.includes(path)) };
}

/** Gitea's API takes no session cookie, so the scan sends its administrator's password in a header. */
export async function benchApi(): Promise<void> {
  const lab = await gitea();
  const description = `${lab.origin}/swagger.v1.json`;
  const document = JSON.parse(await lab.admin.open(description));
  const listChanges = await lab.watch();
  const start = statSync(lab.accessLog).size;
  const header = `Authorization: Basic ${btoa(`${lab.login.user}:${lab.login.password}`)}`;
  const steps = ['--steps', 'api_endpoint_discovery', '--max-pages', 1, '--no-browser'];
  await new Cli().scan([lab.origin, '--openapi', description, '-H', header, ...steps]);
  await sleep(LOG_DELAY_MS);

  const log = readFileSync(lab.accessLog).toString('utf8', start);
  const { total, missed } = unanswered(document, log);
  const share = (100 * missed.length) / total;
  const answered = `${total - missed.length} of ${total} (${Math.floor(100 - share)}%)`;
  addRow("Gitea's GET operations that answer 2xx", answered, '', '', verdict(share, 30, '% missed'));
  addRow('  Requests', `${log.match(/ \/api\/v1\//g)?.length}`, '', '', '');
  const changes = await listChanges();
  addLimit('  Changes made', changes.length, 0, '');
  for (const line of [...missed.map((path) => `missed: ${path}`), ...changes]) console.error(`    ${line}`);
}
