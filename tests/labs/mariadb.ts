import { join } from 'node:path';
import { execa } from 'execa';
import { programPath } from '../support/programs.js';
import { scratchFolder } from '../support/resources.js';
import { matchesAny, type Records, type Watch, watchAll, watchLog, watchRecords } from './changes.js';
import { startGroup } from './daemons.js';
import { freePort } from './ports.js';

export const MARIADB_PROGRAMS = ['mariadbd', 'mariadb', 'mariadb-install-db'];

export interface Mariadb {
  port: number;
  /** Runs statements as root, and gives the rows of all of them. */
  query(sql: string): Promise<string[][]>;
  /** @param setAside Matches the rows, as `database.table` and values, and the statements that do not count. */
  watch(setAside: RegExp[]): Watch;
}

const COLUMNS = `
  select table_schema, table_name, column_name, column_type, column_key
  from information_schema.columns join information_schema.tables using (table_schema, table_name)
  where table_type = 'BASE TABLE' and table_schema not in ('sys', 'performance_schema')
    and table_name not like 'help\\_%'
  order by ordinal_position`;

const LOG_ENTRY = /^(?:\d{6} +[\d:]+|\t)\t *\d+ ([A-Z][A-Za-z ]+)\t/m;
/** Whatever is not known to leave the server as it was counts as a write. */
const READ =
  /^[\s(]*(select(?!.*\binto (out|dump)file\b)|show|describe|explain|use|help|begin|commit|rollback|set(?! password|.*\bglobal\b))\b/is;

function writesIn(log: string): string[] {
  const parts = log.split(LOG_ENTRY);
  return parts.filter((text, index) => /^(Query|Execute)$/.test(parts[index - 1] ?? '') && !READ.test(text));
}

async function readRows(query: Mariadb['query'], setAside: RegExp[]): Promise<Records> {
  const tables = new Map<string, { name: string; type: string; isKey: boolean }[]>();
  const selects = new Set<string>();
  const quoted = (name: string) => `\`${name.replaceAll('`', '``')}\``;
  for (const [database, table, name, type, key] of await query(COLUMNS)) {
    const id = `${database}.${table}`;
    tables.set(id, [...(tables.get(id) ?? []), { name: name!, type: type!, isKey: key === 'PRI' }]);
    const label = `x'${Buffer.from(id).toString('hex')}'`;
    selects.add(`select ${label}, t.* from ${quoted(database!)}.${quoted(table!)} t;`);
  }

  const rows: Records = new Map();
  for (const [id, columns] of tables) {
    rows.set(`the definition of ${id}`, Object.fromEntries(columns.map(({ name, type }) => [name, type])));
  }
  for (const [id, ...values] of await query([...selects].join('\n'))) {
    if (matchesAny(setAside, `${id} ${values.join(' ')}`)) continue;
    const columns = tables.get(id!)!;
    const key = values.filter((_, index) => columns[index]!.isKey).join() || values.join();
    rows.set(`${id} ${key}`, Object.fromEntries(columns.map(({ name }, index) => [name, values[index]!])));
  }
  return rows;
}

/** MariaDB with its general log on, which lists every statement that it is sent. */
export async function mariadb(): Promise<Mariadb> {
  const [folder, port] = [scratchFolder(), await freePort()];
  const [socket, log] = [join(folder, 'socket'), join(folder, 'statements.log')];
  const settings = [
    '--no-defaults',
    `--datadir=${folder}/data`,
    '--skip-name-resolve',
    '--innodb-log-file-size=8M',
    '--innodb-flush-log-at-trx-commit=0',
    // Or the server would itself write to tables, at moments of its own choosing.
    '--innodb-stats-persistent=0',
  ];
  await execa(programPath('mariadb-install-db')!, [
    ...settings,
    '--auth-root-authentication-method=normal',
    '--skip-test-db',
  ]);
  const listen = ['--bind-address=127.0.0.1', `--port=${port}`, `--socket=${socket}`];
  const files = ['--general-log', `--general-log-file=${log}`, `--secure-file-priv=${folder}`];
  await startGroup('mariadbd', [...settings, ...listen, ...files, '--character-set-server=utf8mb4'], port);

  const client = ['--no-defaults', `--socket=${socket}`, '--user=root', '--default-character-set=utf8mb4'];
  async function query(input: string): Promise<string[][]> {
    const { stdout } = await execa(programPath('mariadb')!, [...client, '--batch', '--skip-column-names'], {
      input,
    });
    return stdout === '' ? [] : stdout.split('\n').map((line) => line.split('\t'));
  }
  return {
    port,
    query,
    watch: (setAside) =>
      watchAll(
        watchRecords('row', () => readRows(query, setAside)),
        watchLog('statement', log, (text) => writesIn(text).filter((write) => !matchesAny(setAside, write))),
      ),
  };
}
