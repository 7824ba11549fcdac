import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lacks } from '../support/programs.js';
import { scratchFolder } from '../support/resources.js';
import { type Application, watchAll } from './changes.js';
import { file } from './daemons.js';
import { LabClient } from './lab-client.js';
import { MARIADB_PROGRAMS, mariadb } from './mariadb.js';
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
  use shop;
  create table customers (id int primary key auto_increment, name varchar(80), email varchar(80) unique);
  insert into customers values (1, 'First', 'first@lab.test'), (2, 'Second', 'second@lab.test');
  create table orders (id int primary key auto_increment, customer int references customers (id), total decimal(8, 2), note text);
  insert into orders values (1, 1, 19.90, 'Leave at the gate'), (2, 1, 5, null), (3, 2, 240, 'Two pallets');
  create view large_orders as select * from orders where total > 100;
  grant select on shop.* to reports@'127.0.0.1' identified by 'reports';
  create database payroll;
  create table payroll.salaries (id int primary key, role varchar(40), amount int);
  insert into payroll.salaries values (1, 'Mason', 3200), (2, 'Roofer', 3100)`;

export function lacksPhpmyadmin(): boolean {
  return lacks('php', ...MARIADB_PROGRAMS, PROGRAM);
}

/** Debian's phpMyAdmin over two databases. As Debian sets it up, it keeps its users' preferences in a third. */
export async function phpmyadmin(): Promise<Application> {
  const [database, site] = await Promise.all([mariadb(), phpSite(PROGRAM)]);
  const { origin, root, accessLog } = site;
  await database.query(`${readFileSync(join(root, 'sql/create_tables.sql'), 'utf8')} ${CONTENT}`);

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
    watch: watchAll(database.watch(SET_ASIDE), site.watch),
  };
}
