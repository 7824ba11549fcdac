import type { PlaceStatus } from '../../shared/catalogue/place-statuses.js';
import type { SitePlace } from '../../shared/contracts/site-tree.js';
import { groupBy } from '../../shared/support/group.js';
import { isOfFetch } from './gather.js';
import type { Node, Row } from './node.js';

const GONE = [404, 410];

type Judged = Omit<SitePlace, 'url' | 'name' | 'depth' | 'total'>;

/** A link that leads nowhere. An operation of an API that was not found is still a place. */
export function isDeadLink({ requests, rows, withheld, findings }: Node): boolean {
  const isGone = requests.length > 0 && requests.every(({ status }) => GONE.includes(status ?? 0));
  const isOperation = rows.some(({ step, method }) => method !== undefined && step.startsWith('api_'));
  return isGone && !isOperation && !rows.some(isProbe) && withheld.length + findings.size === 0;
}

export function judge(node: Node): Judged {
  const { requests, rows, withheld } = node;
  const probes = rows.filter(isProbe);
  const listed = new Set(withheld.map(({ reason }) => `Withheld: ${reason}`));
  const left = rows.filter(({ status, reason }) => status !== 'completed' && !listed.has(reason ?? ''));
  const untested = [...groupBy(left, ({ reason }) => reason ?? 'Not tested')].map(([reason, alike]) => ({
    inputs: distinct(alike.flatMap((row) => (row.input === undefined ? [] : inputOf(row)))),
    checks: distinct(alike.flatMap(({ checks }) => checks)),
    reason,
  }));
  const unprobed = unprobedInputsOf(node);
  const hasGap = withheld.length + unprobed.length + left.length > 0;
  const status = node.isKnown ? statusOf(node, probes.length > 0, hasGap) : null;
  const answered = requests.filter((request) => request.status !== null);

  for (const reason of node.refusals) untested.push({ inputs: [], checks: [], reason });
  if (status !== 'not_reached' && unprobed.length > 0)
    untested.push({ inputs: unprobed, checks: [], reason: 'Not probed here' });
  if (status === 'not_reached' && untested.length === 0) {
    const reason = answered[0]
      ? `The server answered ${answered[0].status}`
      : 'It was found, and not requested';
    untested.push({ inputs: [], checks: [], reason });
  }
  return {
    status,
    responses: distinct(answered.map(({ method, status }) => `${method} ${status}`)),
    probed: distinct(probes.map(inputOf)),
    checks: distinct(rows.flatMap(({ status, checks }) => (status === 'completed' ? checks : []))),
    withheld: withheld.map(({ id, method, reason }) => ({ id, method, reason })),
    untested,
    limits: [...node.limits],
    findings: [...node.findings.values()],
  };
}

function statusOf(node: Node, wasProbed: boolean, hasGap: boolean): PlaceStatus {
  if (wasProbed) return hasGap ? 'partly_tested' : 'tested';
  if (node.withheld.length > 0) return 'withheld';
  return wasRead(node) ? 'read' : 'not_reached';
}

/** Only the active checks name a method. Those of a page alone, such as of its headers, test none of its inputs. */
function isProbe({ status, method, checks }: Row): boolean {
  return status === 'completed' && method !== undefined && checks.length > 0;
}

function inputOf({ method = 'GET', input }: Row): string {
  return input === undefined ? method : `${method} ${input}`;
}

/** The parameters of which coverage says nothing, as where those of a page like it were probed. */
function unprobedInputsOf({ requests, rows, withheld }: Node): string[] {
  const covered = rows.flatMap((row) => (row.input === undefined ? [] : inputOf(row)));
  const sent = requests.filter(({ method }) => !withheld.some((request) => request.method === method));
  const inputs = sent.flatMap(({ method, parameters }) => parameters.map(({ name }) => `${method} ${name}`));
  // A value within a parameter is named after it.
  const isCovered = (input: string): boolean =>
    covered.some((one) => one.startsWith(input) && !/^[\w-]/.test(one.slice(input.length)));
  return distinct(inputs).filter((input) => !isCovered(input));
}

/** A sign-in page or a filter in its place does not count, whatever its status. */
function wasRead({ requests, rows, findings }: Node): boolean {
  const fetches = rows.filter(isOfFetch);
  if (fetches.length > 0 && fetches.every(({ status }) => status !== 'completed')) return false;
  const statuses = requests.flatMap(({ status }) => status ?? []);
  return statuses.length > 0 ? statuses.some((status) => status < 400) : findings.size > 0;
}

function distinct(texts: readonly string[]): string[] {
  return [...new Set(texts)];
}
