import { type Expression, type SelectQueryBuilder, type SqlBool, sql } from 'kysely';
import { storable } from './sql.js';

export interface Paging {
  /** From 1. */
  page: number;
  limit: number;
}

export interface Page<Item> extends Paging {
  items: Item[];
  total: number;
}

export function offsetOf({ page, limit }: Paging): number {
  return (page - 1) * limit;
}

export async function countOf<Tables, From extends keyof Tables, Row>(
  query: SelectQueryBuilder<Tables, From, Row>,
): Promise<number> {
  const counting = query.clearSelect().clearOrderBy().select(sql`count(*)`.as('count'));
  const row: Partial<Record<string, unknown>> | undefined = await counting.executeTakeFirst();
  return Number(row?.count);
}

/** @param query In an order without ties. */
export async function pageOf<Tables, From extends keyof Tables, Row>(
  query: SelectQueryBuilder<Tables, From, Row>,
  { page, limit }: Paging,
): Promise<Page<Row>> {
  const items = await query.limit(limit).offset(offsetOf({ page, limit })).execute();
  return { items, total: await countOf(query), page, limit };
}

/** Whatever the case, and with no character of the text taken as a wildcard. */
export function contains(haystack: Expression<unknown>, text: string): Expression<SqlBool> {
  const pattern = `%${storable(text).replace(/[!%_]/g, '!$&')}%`;
  return sql`lower(${haystack}) like lower(${pattern}) escape '!'`;
}

/** For an id of lower-case letters and digits. A range, unlike LIKE, is served by the index. */
export function startsWith(idColumn: string, start: string): Expression<SqlBool> {
  return sql`${sql.ref(idColumn)} between ${start} and ${start.padEnd(40, 'z')}`;
}

/** A page as the API gives it, with its items under their own name. */
export function listed<Name extends string, Item>(
  name: Name,
  { items, ...rest }: Page<Item>,
): Record<Name, Item[]> & Omit<Page<Item>, 'items'> {
  return { ...({ [name]: items } as Record<Name, Item[]>), ...rest };
}
