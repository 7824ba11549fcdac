import { MIGRATIONS } from './migrations/index.js';

/**
 * The tables that hold data in a format. Those that one database alone has are left out, since triggers fill them, and
 * so is whatever else shares a PostgreSQL schema with Parapet.
 */
export function tablesOfFormat(format: number): string[] {
  const tables = new Set<string>();
  for (const statement of MIGRATIONS.slice(0, format).flatMap(({ statements }) => statements)) {
    const [, verb, name = ''] = /^\s*(create|drop) table (\w+)/.exec(statement) ?? [];
    if (verb === 'create') tables.add(name);
    if (verb === 'drop') tables.delete(name);
  }
  return [...tables];
}
