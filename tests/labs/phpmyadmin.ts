import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lacks } from '../support/programs.js';
import { scratchFolder } from '../support/resources.js';
import { type Application, rounds, watchAll } from './changes.js';
import { file } from './daemons.js';
import { LabClient } from './lab-client.js';
import { MARIADB_PROGRAMS, mariadb } from './mariadb.js';
import { type PageTypes, under } from './page-types.js';
import { phpSite } from './php/index.js';

const PROGRAM = '/usr/share/phpmyadmin';
const ADMIN = { user: 'admin', password: 'phpmyadmin-lab-password' };

/** The tables that a user saw last, which opening any table adds to. */
const SET_ASIDE = [/^phpmyadmin\.pma__recent /, /^\s*REPLACE INTO `phpmyadmin`\.`pma__recent`/];

const CONTENT = `
  alter user root@'127.0.0.1' account lock;
  grant all on *.* to ${ADMIN.user}@'127.0.0.1' identified by '${ADMIN.password}' with grant option;
  grant all on phpmyadmin.* to storage@'127.0.0.1' identified by 'storage';
  create database shop;
  grant select on shop.* to reports@'127.0.0.1' identified by 'reports';`;

/** A round adds a database, and tables to the first one. Each table has `scale` times its rows. */
function records(n: string, scale: number): string {
  const series = (count: number) => `from seq_1_to_${count * scale}`;
  return `
  use shop;
  create table customers${n} (id int primary key auto_increment, name varchar(80), email varchar(80) unique);
  insert into customers${n} select seq, concat('Customer ', seq), concat('customer', seq, '@lab.test') ${series(2)};
  create table orders${n} (id int primary key auto_increment, customer int references customers${n} (id), total decimal(8, 2), note text);
  insert into orders${n} select seq, ceil(seq / 2), seq * 39.90, elt(seq % 3, 'Leave at the gate', 'Two pallets') ${series(3)};
  create view large_orders${n} as select * from orders${n} where total > 100;
  create database payroll${n};
  create table payroll${n}.salaries (id int primary key, role varchar(40), amount int);
  insert into payroll${n}.salaries select seq, elt(seq % 2 + 1, 'Roofer', 'Mason'), 3300 - 100 * seq ${series(2)};`;
}

const routes = (names: string, fields = '') => under('/index.php?route=/', names).map((url) => url + fields);

/** The tabs of the server, a database and a table, with the tabs below them and the records in their lists. */
const PAGE_TYPES: PageTypes = {
  anonymous: ['/{index.php:(index.php)?}'],
  signedIn: [
    ...routes(`server/databases server/sql server/status server/status/processes server/status/queries
      server/status/variables server/status/monitor server/status/advisor server/privileges server/user-groups
      server/privileges&username={reports}&hostname={127.0.0.1} server/export server/import server/replication
      server/variables server/collations server/engines server/engines/{InnoDB} server/plugins
      preferences/manage preferences/two-factor preferences/features preferences/sql preferences/navigation
      preferences/main-panel preferences/export preferences/import`),
    ...routes(
      `database/structure database/sql database/search database/multi-table-query database/qbe database/export
      database/import database/operations database/routines database/events database/triggers database/tracking
      database/designer database/central-columns database/data-dictionary`,
      '&db={shop}',
    ),
    ...routes(
      `sql table/structure table/relation table/sql table/search table/zoom-search table/find-replace table/change
      table/export table/import table/operations table/tracking table/triggers`,
      '&db={shop}&table={orders}',
    ),
    ...routes('view/operations&db={shop}&table={large_orders}'),
  ],
};

export function lacksPhpmyadmin(): boolean {
  return lacks('php', ...MARIADB_PROGRAMS, PROGRAM);
}

/** Debian's phpMyAdmin over two databases. As Debian sets it up, it keeps its users' preferences in a third. */
export async function phpmyadmin({ scale = 1 } = {}): Promise<Application> {
  const [database, site] = await Promise.all([mariadb(), phpSite(PROGRAM)]);
  const { origin, root, accessLog } = site;
  await database.query(`${readFileSync(join(root, 'sql/create_tables.sql'), 'utf8')} ${CONTENT}`);
  await database.query(
    rounds(scale)
      .map((n) => records(n, scale))
      .join(''),
  );

  const server = {
    auth_type: 'cookie',
    host: '127.0.0.1',
    port: `${database.port}`,
    pmadb: 'phpmyadmin',
    controluser: 'storage',
    controlpass: 'storage',
  };
  const settings = {
    blowfish_secret: randomBytes(16).toString('hex'),
    TempDir: scratchFolder(),
    Servers: { 1: server },
  };
  const config = file('config.inc.php', `<?php $cfg = json_decode('${JSON.stringify(settings)}', true);`);
  const paths = join(root, 'libraries/vendor_config.php');
  writeFileSync(paths, readFileSync(paths, 'utf8').replace('/etc/phpmyadmin/config.inc.php', config));

  const [admin, url] = [new LabClient(origin), `${origin}/index.php`];
  const token = await admin.field(url, 'token');
  await admin.open(url, { pma_username: ADMIN.user, pma_password: ADMIN.password, token });
  return {
    origin,
    login: { url, ...ADMIN },
    admin,
    accessLog,
    pageTypes: PAGE_TYPES,
    watch: watchAll(database.watch(SET_ASIDE), site.watch),
  };
}
