import { NetError } from '../../../platform/net/errors.js';
import { skipsCheck } from '../../engine/plan.js';
import { isMadeUp } from '../pages/marker.js';
import type { InsertionPoint } from '../requests/insertion-points.js';
import type { InputCheck, Probe } from './probe.js';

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

/**
 * The checks that are run before the other inputs have had their first probe, which are those that suit the input,
 * or else those that show promise. Where none of them can tell, that is all of them.
 * @param isDue Whether a check is to send probes of its own here.
 */
export async function promisingOf(
  checks: readonly InputCheck[],
  input: InsertionPoint,
  probe: Probe,
  isDue: (check: InputCheck) => Promise<boolean>,
): Promise<InputCheck[]> {
  if (probe.isRetest || !checks.some(({ showsPromise }) => showsPromise)) return [...checks];
  const wanted = checks.filter(({ id }) => !skipsCheck(probe.unit.plan, id));
  const promising: InputCheck[] = [];
  try {
    for (const check of wanted) if (check.suits?.(input) && (await isDue(check))) promising.push(check);
    for (const check of promising.length > 0 ? [] : wanted)
      if (check.showsPromise && (await isDue(check)) && (await check.showsPromise(input, probe)))
        promising.push(check);
  } catch (error) {
    // The check itself meets it again, and reports it.
    if (!(error instanceof NetError)) throw error;
  }
  return promising;
}
