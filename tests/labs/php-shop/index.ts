import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { execa } from 'execa';
import { lacks, programPath } from '../../support/programs.js';
import { scratchFolder } from '../../support/resources.js';
import { postgres, start } from '../daemons.js';
import { freePort } from '../ports.js';

export const SHOP_USER = { user: 'tester', password: 'shop-lab-password' };

/** The check, the path and the input of each flaw. */
export const SHOP_FLAWS = [
  'command-injection /trace parcel',
  'path-traversal /manual chapter',
  'reflected-xss /preview text',
  'sql-injection /brand name',
  'sql-injection /contact body',
  'sql-injection /find q',
  'sql-injection /item id',
  'sql-injection /list sort',
  'sql-injection /seen id',
  'sql-injection /stock id',
  'sql-injection /top count',
  'stored-xss /coupon code',
  'stored-xss /find q',
  'stored-xss /notes note',
  'stored-xss /profile motto',
  'stored-xss /tickets/new body',
];

const TABLES = `
  create table items (id int, title text, brand text);
  insert into items values (1, 'Ladder', 'Acme'), (2, 'Rope', 'Acme'), (3, 'Bucket', 'Other');
  create table searches (id serial, word text);
  create table messages (topic text, body text);
  create table tickets (id serial, title text, body text);
  create table notes (id serial, body text);
  create table profile as select 'Onwards' as motto, '5550100' as phone`;

export function lacksShop(): boolean {
  if (lacks('php', 'postgres', 'psql')) return true;
  const hasDriver = spawnSync(programPath('php')!, ['--ri', 'pgsql']).status === 0;
  if (!hasDriver && process.env.CI) throw new Error("CI lacks PHP's pgsql extension");
  return !hasDriver;
}

/** The shop on PHP's own server, which answers one request at a time, with a database of its own. Gives its origin. */
export async function phpShop({ isSafe }: { isSafe: boolean }): Promise<string> {
  const database = (await postgres()).url();
  await execa(programPath('psql')!, [database, '-c', TABLES]);
  const port = await freePort();
  const php = [programPath('php')!, '-q', '-d', `session.save_path=${scratchFolder()}`];
  const server = ['-S', `127.0.0.1:${port}`, resolve('tests/labs/php-shop/shop.php')];
  await start('env', [`SAFE=${Number(isSafe)}`, `DATABASE=${database}`, ...php, ...server], port);
  return `http://127.0.0.1:${port}`;
}
