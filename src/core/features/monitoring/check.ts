import type { ConnectResult, ConnectScanner } from '../../platform/net/connect-scanner.js';
import { NoAddressError } from '../../platform/net/dns.js';
import { NetError, RefusedError } from '../../platform/net/errors.js';
import type { Gate } from '../../platform/net/gate.js';
import type { ServiceCheck } from '../../shared/contracts/monitoring.js';
import { rounded } from './samples.js';

export interface Service {
  name: string;
  port: number;
}

/** What a monitor connects to. */
export interface Watched {
  host: string;
  services: Service[];
}

type Outcome = Omit<ServiceCheck, keyof Service>;

const FAILURES = {
  closed: 'The connection was refused',
  silent: 'No answer came',
  rejected: 'No route to the host',
};

/** Connects to each service once, and sends nothing. */
export async function checkServices(
  gate: Gate,
  { host, services }: Watched,
  signal: AbortSignal,
): Promise<ServiceCheck[]> {
  const scanner = gate.connectScanner(host);
  const check = async (ready: ConnectScanner, port: number): Promise<Outcome> =>
    outcomeOf(await ready.connect(port, () => gate.timeoutMs, signal));
  return Promise.all(
    services.map(async ({ name, port }) => ({
      name,
      port,
      ...(await scanner.then((ready) => check(ready, port)).catch(outcomeOfError)),
    })),
  );
}

/** Why the gate would refuse every check, if it would. Only the resolver is contacted. */
export async function refusalOf(gate: Gate, { host, services }: Watched): Promise<string | undefined> {
  try {
    const scanner = await gate.connectScanner(host);
    const denials = services.map(({ port }) => scanner.denialOf(port));
    return denials.every(Boolean) ? denials[0]?.reason : undefined;
  } catch (error) {
    return outcomeOfError(error).reason ?? undefined;
  }
}

function outcomeOf(result: ConnectResult): Outcome {
  if (result.state === 'open')
    return { status: 'running', response_ms: rounded(result.roundTripMs), reason: null };
  if (result.state === 'unknown') return { status: 'unknown', response_ms: null, reason: result.reason };
  return { status: 'stopped', response_ms: null, reason: FAILURES[result.state] };
}

/** A name that no longer resolves is the asset's failure. A silent resolver is the monitor's. */
function outcomeOfError(error: unknown): Outcome {
  if (error instanceof RefusedError)
    return { status: 'unknown', response_ms: null, reason: error.denial.reason };
  if (!(error instanceof NetError)) throw error;
  const status = error instanceof NoAddressError ? 'stopped' : 'unknown';
  return { status, response_ms: null, reason: error.message };
}
