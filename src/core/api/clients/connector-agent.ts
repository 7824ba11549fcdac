import { hashOf } from '../../access/accounts/secrets.js';
import {
  assertCanSave,
  type Enrolment,
  readEnrolment,
  saveEnrolment,
} from '../../features/connector/enrolment-file.js';
import { measure } from '../../features/connector/measure.js';
import { sleep } from '../../shared/support/abort.js';
import { isErrorOfKind, ParapetError } from '../../shared/support/errors.js';
import { VERSION } from '../../shared/support/version.js';
import { ApiClient } from './api-client.js';
import { ApiError } from './errors.js';

/** Load and traffic are differences, so the first report needs an earlier sample. */
const FIRST_SAMPLE_MS = 1000;

export interface AgentOptions {
  /** The folder that holds the connector's credential. */
  home: string;
  /** By default, the server that the connector enrolled with. */
  server?: string;
  token?: string;
  intervalMs: number;
  /** Report once, and fail if that cannot be done. */
  isOnce: boolean;
  signal: AbortSignal;
  tell(line: string): void;
}

/** Reports this machine's metrics until stopped or revoked. It opens no port and takes no commands from responses. */
export async function runAgent(options: AgentOptions): Promise<void> {
  const { signal, tell } = options;
  const { server, start } = choose(options);
  const client = new ApiClient({ baseUrl: server, retries: 0 });
  try {
    const { credential, target } =
      typeof start === 'string' ? await enrol(client, server, start, options) : start;
    await measure();
    await sleep(FIRST_SAMPLE_MS, signal);
    const report = async (): Promise<unknown> =>
      client.call('reportMetrics', { credential, version: VERSION, metrics: await measure() }, { signal });

    await withRetries(report, options);
    tell(`${options.isOnce ? 'Reported' : 'Reporting'} to ${server} as ${target}.`);
    while (!options.isOnce) {
      await sleep(options.intervalMs, signal);
      await withRetries(report, options);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await client.close();
  }
}

/** The server, and either the existing enrolment or the token to exchange. */
function choose({ home, server: given, token }: AgentOptions): { server: string; start: Enrolment | string } {
  const saved = readEnrolment(home);
  const server = given?.replace(/\/+$/, '') ?? saved?.server;
  if (token !== undefined && hashOf(token) !== saved?.token_hash) {
    if (server === undefined) throw new ParapetError('--enrol needs --server URL.');
    return { server, start: token };
  }
  if (!saved) {
    throw new ParapetError(
      'This machine is not enrolled. Open the asset in the dashboard, and take the command from its Performance tab.',
    );
  }
  if (server !== saved.server) {
    throw new ParapetError(
      `This machine is enrolled with ${saved.server}, and its credential goes nowhere else. Enrol it with a new token.`,
    );
  }
  return { server, start: saved };
}

async function enrol(
  client: ApiClient,
  server: string,
  token: string,
  options: AgentOptions,
): Promise<Enrolment> {
  assertCanSave(options.home);
  // An interrupt must not cut off the only response that will ever hold the credential.
  const { credential, target } = await withRetries(() => client.call('enrolConnector', { token }), options);
  const enrolment = { server, target, credential, token_hash: hashOf(token) };
  saveEnrolment(options.home, enrolment);
  return enrolment;
}

/** Retries until success or a permanent refusal. Each kind of failure is reported once. */
async function withRetries<Result>(attempt: () => Promise<Result>, options: AgentOptions): Promise<Result> {
  let told: string | undefined;
  for (;;) {
    try {
      const response = await attempt();
      if (told !== undefined) options.tell('The server answers again.');
      return response;
    } catch (thrown) {
      const error = (thrown instanceof ApiError && thrown.refusal) || thrown;
      const isFinal = options.isOnce || isErrorOfKind(error, 'unauthenticated');
      if (isFinal || !(error instanceof ParapetError)) throw error;
      if (error.message !== told)
        options.tell(`${error.message} Trying again every ${options.intervalMs / 1000} s.`);
      told = error.message;
    }
    await sleep(options.intervalMs, options.signal);
  }
}
