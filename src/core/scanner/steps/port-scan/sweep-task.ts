import * as z from 'zod';
import type { ConnectScanner } from '../../../platform/net/connect-scanner.js';
import { NetError, RefusedError } from '../../../platform/net/errors.js';
import { formatEndpoint } from '../../../platform/net/host.js';
import { formatPorts, parsePorts } from '../../../platform/net/ports.js';
import type { Host } from '../../../shared/contracts/observations.js';
import { messageOf } from '../../../shared/support/errors.js';
import { groupBy } from '../../../shared/support/group.js';
import { plural, truncate } from '../../../shared/support/text.js';
import { idsOf } from '../../engine/check.js';
import type { CoverageNote, Task, Unit } from '../../engine/step.js';
import { COMMON_PORTS, SENTINEL_PORTS } from '../../protocols/common-ports.js';
import { unreliableHost } from './checks/registry.js';
import { identifyTask, unidentified } from './identify-task.js';
import { type OpenRun, OpenRuns } from './open-runs.js';
import { siftTask } from './sift-task.js';
import { type PortState, Sweep } from './sweep.js';

const NO_ANSWER = 'No port answered';

const HOSTS_AT_ONCE = 128;
const CHECKPOINT_MS = 500;
const MAX_PORT_LIST_LENGTH = 200;

const inputSchema = z.object({
  host: z.string(),
  /** Whether to sweep the plan's ports, or only the named ones. */
  planPorts: z.boolean(),
  /** Ports that a target names. A closed one is an unreachable target. */
  namedPorts: z.array(z.int()),
  /** A host of a range may well not exist. In a `large` one, a host that looks dead is given up early. */
  range: z.enum(['none', 'small', 'large']),
  /** Connects in flight at once. */
  width: z.int(),
});
export type SweepInput = z.infer<typeof inputSchema>;

/** In `-p` syntax. Open ports are few, and are tried again. */
const checkpointSchema = z
  .object({ closed: z.string(), filtered: z.string() })
  .catch({ closed: '', filtered: '' });

export const sweepTask: Task<SweepInput> = {
  id: 'port_scan.sweep',
  step: 'port_scan',
  input: inputSchema,
  checks: ['open-ports', ...idsOf([unreliableHost])],
  concurrency: { total: HOSTS_AT_ONCE, perHost: 1 },
  describe: (input, plan) => ({
    host: input.host,
    place: input.host,
    size: portsOf(input, plan.ports).length,
  }),

  async run(input, unit) {
    const scanner = await unit.gate.connectScanner(input.host);
    const ports = permittedPorts(input, scanner, unit);
    const sweep = new Sweep(scanner, {
      width: input.width,
      maxWaitMs: unit.gate.timeoutMs,
      signal: unit.signal,
    });
    const earlier = checkpointSchema.parse(unit.resumesFrom);
    for (const state of ['closed', 'filtered'] as const) {
      const settled = earlier[state] === '' ? [] : parsePorts(earlier[state]);
      sweep.recall(settled, state);
      unit.advance(settled.length);
    }
    if (input.range === 'large' && (await looksDead(sweep, ports, unit))) {
      const reason = `${NO_ANSWER} among the likeliest; name the host as a target to sweep it in full`;
      unit.cover({ status: 'skipped', code: 'no-answer', reason });
      return;
    }

    const runs = new OpenRuns(ports, (port) => sweep.stateOf(port));
    const blanket: number[] = [];
    const checkpoints = setInterval(() => {
      handOver(runs.take(false), input.host, blanket, unit);
      const inState = (state: PortState): string =>
        formatPorts(ports.filter((port) => sweep.stateOf(port) === state));
      unit.checkpoint({ closed: inState('closed'), filtered: inState('filtered') });
    }, CHECKPOINT_MS);
    try {
      await sweep.run(ports, () => unit.advance(1));
    } finally {
      // Also after a stop: the ports found so far are kept.
      clearInterval(checkpoints);
      handOver(runs.take(true), input.host, blanket, unit);
      conclude({ input, ports, sweep, blanket, address: scanner.address }, unit);
    }
  },
};

let parsed: { text: string; ports: readonly number[] } | undefined;

/** The ports of `-p`, parsed once for the tens of thousands of hosts that may share them. */
export function planPorts(text: string | null): readonly number[] {
  if (text === null) return COMMON_PORTS;
  if (parsed?.text !== text) parsed = { text, ports: parsePorts(text) };
  return parsed.ports;
}

export function portsOf(input: SweepInput, text: string | null): readonly number[] {
  const ports = input.planPorts ? planPorts(text) : [];
  return input.namedPorts.length === 0
    ? ports
    : [...new Set([...ports, ...input.namedPorts])].sort((a, b) => a - b);
}

function permittedPorts(input: SweepInput, scanner: ConnectScanner, unit: Unit): number[] {
  const permitted: number[] = [];
  const denied: { port: number; reason: string }[] = [];
  const wanted = portsOf(input, unit.plan.ports);
  for (const port of wanted) {
    const reason = scanner.denialOf(port)?.reason;
    if (reason === undefined) permitted.push(port);
    else denied.push({ port, reason });
  }

  const denial = permitted.length === 0 ? scanner.denialOf(wanted[0] ?? 0) : undefined;
  if (denial) throw new RefusedError(input.host, denial);
  for (const [reason, alike] of groupBy(denied, (one) => one.reason)) {
    const ports = alike.map(({ port }) => port);
    unit.cover({
      status: 'skipped',
      reason,
      place: `${input.host} ports ${truncate(formatPorts(ports), MAX_PORT_LIST_LENGTH)}`,
    });
  }
  return permitted;
}

async function looksDead(sweep: Sweep, ports: readonly number[], unit: Unit): Promise<boolean> {
  const likeliest = ports.filter((port) => SENTINEL_PORTS.includes(port));
  const sentinels = [...new Set([...likeliest, ...ports.slice(0, SENTINEL_PORTS.length)])].slice(
    0,
    SENTINEL_PORTS.length,
  );
  await sweep.run(sentinels, () => unit.advance(1));
  if (sweep.localFault) throw new NetError('local', sweep.localFault);
  return !sweep.hasAnswered && sentinels.length < ports.length;
}

function handOver(runs: readonly OpenRun[], host: string, blanket: number[], unit: Unit): void {
  for (const { ports, isBlanket } of runs) {
    for (const port of ports) {
      if (isBlanket) {
        blanket.push(port);
      } else {
        unit.observeProvisionally({ kind: 'port', data: unidentified(host, port) });
        unit.enqueue(identifyTask, { host, port });
      }
    }
  }
}

interface Swept {
  input: SweepInput;
  address: string;
  ports: readonly number[];
  sweep: Sweep;
  blanket: number[];
}

function conclude(swept: Swept, unit: Unit): void {
  const { input, sweep, blanket } = swept;
  const summary = summarise(swept);
  if (sweep.hasAnswered || input.range === 'none') unit.observe({ kind: 'host', data: summary });
  if (blanket.length > 0) {
    unit.judge([unreliableHost], { host: input.host, accepted: blanket, tried: swept.ports.length });
    unit.enqueue(siftTask, { host: input.host, ports: formatPorts(blanket) });
  }

  const dead = input.namedPorts.filter((port) => ['closed', 'filtered'].includes(sweep.stateOf(port) ?? ''));
  for (const port of dead) {
    const place = formatEndpoint({ host: input.host, port });
    unit.cover({ status: 'failed', reason: `The port is ${sweep.stateOf(port)}`, place });
  }
  const coverage = coverageOf(swept, summary, unit);
  const isAllDead = dead.length === swept.ports.length;
  unit.cover(isAllDead ? { status: 'skipped', reason: 'None of the named ports is open' } : coverage);
}

function summarise({ input, address, ports, sweep, blanket }: Swept): Host {
  const inState = (state: PortState): number[] =>
    ports.filter((port) => (sweep.stateOf(port) ?? 'untested') === state);
  const filtered = inState('filtered');
  const filteredPorts = formatPorts(filtered);
  return {
    host: input.host,
    address,
    open: inState('open').length,
    closed: inState('closed').length,
    filtered: filtered.length,
    untested: inState('untested').length,
    filtered_ports: filteredPorts.length <= MAX_PORT_LIST_LENGTH ? filteredPorts : null,
    unreliable: blanket.length > 0,
  };
}

function coverageOf({ input, sweep, ports }: Swept, { untested }: Host, unit: Unit): CoverageNote {
  if (untested > 0) {
    const cause = unit.signal.aborted ? messageOf(unit.signal.reason) : sweep.localFault;
    const status = untested === ports.length ? 'failed' : 'partial';
    return { status, reason: `${plural(untested, 'port')} not tested: ${cause}` };
  }
  if (sweep.hasAnswered) return { status: 'completed' };
  const reason = `${NO_ANSWER}: the host is down, or filters every port that was tried`;
  return { status: input.range === 'none' ? 'failed' : 'skipped', code: 'no-answer', reason };
}
