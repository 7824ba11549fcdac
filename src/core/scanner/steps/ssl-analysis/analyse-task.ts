import * as z from 'zod';
import { NetError } from '../../../platform/net/errors.js';
import { formatEndpoint } from '../../../platform/net/host.js';
import { portSchema } from '../../../shared/contracts/common.js';
import { starttlsProtocolSchema } from '../../../shared/contracts/tls.js';
import { discoverName } from '../../dns/discover-name.js';
import { idsOf } from '../../engine/check.js';
import type { Task, Unit } from '../../engine/step.js';
import { StarttlsRefused } from '../../protocols/tls/starttls.js';
import { describeChain } from './certificate.js';
import { starttlsMissing, TLS_CHECKS } from './checks/registry.js';
import { gradeOf } from './grade.js';
import { Handshaker, type TlsPlace } from './handshaker.js';
import { Survey } from './survey.js';
import { runTlsTemplates } from './templates.js';

const inputSchema = z.object({
  host: z.string(),
  port: portSchema,
  starttls: starttlsProtocolSchema.nullable(),
  /** The port is only a guess, so it is not an error if it does not speak TLS. */
  isGuess: z.boolean(),
});

export const analyseTask: Task<z.infer<typeof inputSchema>> = {
  id: 'ssl_analysis.analyse',
  step: 'ssl_analysis',
  input: inputSchema,
  checks: idsOf([...TLS_CHECKS, starttlsMissing]),
  concurrency: { total: 64, perHost: 4 },
  collects: true,
  describe: (place) => ({ host: place.host, place: formatEndpoint(place) }),

  async run({ isGuess, ...place }, unit) {
    const handshaker = new Handshaker(unit.gate, place, unit.signal);
    const survey = new Survey(handshaker);
    const failure = await survey.run().then(
      () => undefined,
      (error: Error) => error,
    );

    // An unreachable guessed port is no error, provided that the crawl will show whether the target is reachable.
    const isPlain =
      !handshaker.hasSpokenTls && (handshaker.hasConnected || unit.plan.steps.includes('web_crawl'));
    if (survey.protocols.length > 0) {
      await conclude(place, survey, failure, unit);
    } else if (failure instanceof StarttlsRefused) {
      unit.judge([starttlsMissing], { ...place, request: failure.request, response: failure.response });
      unit.cover({ status: 'completed', checks: [starttlsMissing.id] });
      unit.cover({ status: 'skipped', reason: failure.message, checks: idsOf(TLS_CHECKS) });
    } else if (isGuess && isPlain && (!failure || failure instanceof NetError)) {
      unit.cover({ status: 'skipped', reason: 'No service on this port speaks TLS' });
    } else {
      const reason = handshaker.hasSpokenTls
        ? 'The server refused every handshake; it may need another host name'
        : 'The port does not speak TLS';
      throw failure ?? new NetError('protocol', reason);
    }
  },
};

async function conclude(
  place: TlsPlace,
  survey: Survey,
  failure: Error | undefined,
  unit: Unit,
): Promise<void> {
  const at = new Date();
  const described = survey.chains.map((chain) => describeChain(chain, place.host, at, unit.plan.authorities));
  const [certificate = null, ...others] = described.filter((chain) => chain !== undefined);
  const isAnonymous = survey.protocols.every(({ ciphers }) =>
    ciphers.every((suite) => /_anon_|_PSK_|_SRP_/.test(suite)),
  );
  const isUnread = described.includes(undefined) || (!certificate && !isAnonymous);
  const gap = failure?.message ?? (isUnread ? "The server's certificate could not be read" : undefined);

  const endpoint = {
    ...place,
    protocols: survey.protocols,
    certificate,
    other_certificates: others,
    dh_bits: survey.dhBits,
  };
  const facts = { ...endpoint, at, isComplete: gap === undefined };
  unit.observe({ kind: 'tls', data: { ...endpoint, ...gradeOf(facts) } });
  unit.judge(TLS_CHECKS, facts);
  unit.cover(gap === undefined ? { status: 'completed' } : { status: 'partial', reason: gap });
  unit.signal.throwIfAborted();
  await runTlsTemplates(facts, unit);

  const names = (certificate?.names ?? [])
    .map((name) => name.toLowerCase())
    .filter((name) => /^[\w.-]+$/.test(name));
  for (const name of names) await discoverName(name, formatEndpoint(place), unit);
}
