import type { InsertionPoint } from '../../../web/requests/insertion-points.js';
import { isWrite } from '../../../web/requests/request-template.js';

/** Wraps a condition so that the statement stays valid. Never with OR, which could widen an UPDATE or a DELETE. */
export type Context = (condition: string) => string;

const NAMES_AN_ORDER = /sort|order|^dir(?:ection)?$|by$|^col(?:umn)?$/i;

export function isNumber(value: string): boolean {
  return /^-?\d+(?:\.\d+)?$/.test(value);
}

export function namesAnOrder({ name, value }: InsertionPoint): boolean {
  return NAMES_AN_ORDER.test(name) || /(?:^| )(?:asc|desc)$/i.test(value);
}

/** LIKE closes a pattern's string as well as a plain one. */
export function inString(value: string, quote = "'"): Context {
  return (condition) => `${value}${quote} AND ${condition} AND ${quote}a${quote} LIKE ${quote}a`;
}

/** As in `lower('…')` and `IN ('…')`. */
export function inBracketedString(value: string): Context {
  return (condition) => `${value}') AND ${condition} AND ('a' LIKE 'a`;
}

/** A factor fits wherever a number does: in a comparison, a list, a row of values or a LIMIT. */
export function inNumber({ value, operation: template }: InsertionPoint): Context {
  // A write must not be led to the row numbered 0. A read must not be led to LIMIT NULL, which is all rows.
  const otherwise = isWrite(template) ? '' : ' ELSE 0';
  return (condition) => `${value}*(CASE WHEN ${condition} THEN 1${otherwise} END)`;
}

/** One more column to order by, which leaves the order as it is. */
export function inOrder(value: string): Context {
  return (condition) => `${value},(CASE WHEN ${condition} THEN 1 END)`;
}
