import { isMadeUp } from '../../../web/pages/marker.js';
import type { Probe } from '../../../web/probing/probe.js';
import type { InsertionPoint } from '../../../web/requests/insertion-points.js';
import { isWrite } from '../../../web/requests/request-template.js';

/** Wraps a condition so that the statement stays valid. Never with OR, which could widen an UPDATE or a DELETE. */
export type Context = (condition: string) => string;

const NAMES_AN_ORDER = /sort|order|^dir(?:ection)?$|by$|^col(?:umn)?$/i;

const NUMBER = String.raw`(?:0x[\da-f]+|\d+(?:\.\d+)?(?:e\d+)?)`;
/** Valid without quotes: a number, a list of them, or a date, which SQL takes for a sum. */
const BARE_VALUE = new RegExp(`^-?${NUMBER}(?:[-+*/,] ?${NUMBER})*$`, 'i');
/** No row has it. */
const UNUSED_ID = '1987654321';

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
  const otherwise = isWrite(template) ? '' : ' ELSE 00';
  // A plain 0 or 1 on the page, such as a count of rows, would be taken for an echo of these.
  return (condition) => `${value}*(CASE WHEN ${condition} THEN 01${otherwise} END)`;
}

/** Where the input may stand without quotes. One that a form leaves blank may be meant for a number. */
export function numberContextsOf(input: InsertionPoint, probe: Probe): Context[] {
  const { value, operation: template } = input;
  if (BARE_VALUE.test(value)) return [inNumber(input)];
  const isBlank = (value === '' || isMadeUp(value)) && input.in !== 'file' && !probe.takesShortcuts;
  return isBlank ? [inNumber({ ...input, value: isWrite(template) ? UNUSED_ID : '1' })] : [];
}

/** After a column, a keyword such as `true`, or a whole comparison. */
export function afterCondition(value: string): Context {
  return (condition) => `${value} AND ${condition}`;
}

/** One more column to order by, which leaves the order as it is. */
export function inOrder(value: string): Context {
  return (condition) => `${value},(CASE WHEN ${condition} THEN 1 END)`;
}
