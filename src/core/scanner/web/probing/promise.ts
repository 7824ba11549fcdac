import { isMadeUp } from '../pages/marker.js';
import type { InsertionPoint } from '../requests/insertion-points.js';

/** Names of inputs that tend to reach a query, a file, a shell or a template. */
const TELLING_NAME =
  /id$|^(?:q|s|cat|doc|dir|ip|url)$|query|search|term|keyword|name|user|sort|order|filter|file|path|folder|page|include|template|cmd|command|exec|host/i;
/** A record's number, a path, a file's name or an address. */
const TELLING_VALUE = /^\d+$|[/\\]|\w\.\w/;
const SWITCH = /^(?:true|false|yes|no|on|off|asc|desc)$/i;

/** How likely an input is to be injectable, from 0 to 2. It decides only the order of the tests. */
export function promiseOf({ name, value }: InsertionPoint): number {
  if (SWITCH.test(value)) return 0;
  return Number(TELLING_NAME.test(name)) + Number(TELLING_VALUE.test(value) && !isMadeUp(value));
}
