import { NetError } from '../../platform/net/errors.js';
import type { OpenPort } from '../../shared/contracts/observations.js';
import { sleep, withChildSignal } from '../../shared/support/abort.js';
import { truncate } from '../../shared/support/text.js';
import type { Unit } from '../engine/step.js';
import { recogniseHttp2 } from './http2.js';
import { type Endpoint, type ProbeRequest, type ProbeResult, Prober } from './prober.js';
import { http } from './services/http.js';
import { SERVICES } from './services/registry.js';
import { firstLine, textOf } from './services/service.js';
import { tls } from './services/tls.js';
import { clientHello, everydayOffer } from './tls/client-hello.js';
import { ssl2ClientHello } from './tls/ssl2.js';

export type Identity = Omit<OpenPort, 'host' | 'port'>;

/** `brief` is for hundreds of ports that probably have no real service. */
export type Patience = 'full' | 'brief';

const GREETING_MS = 200;
const SECOND_WAVE_AFTER_MS = 700;
// Mail servers hold back their greeting for some seconds, to catch out senders of spam.
const WAITS_MS = { full: { response: 4000, lateGreeting: 7000 }, brief: { response: 1000, lateGreeting: 0 } };
const PRINTER_GREETING_MS = 1500;
const NAMES_OVER_TLS = new Map([
  ['ftp', 'ftps'],
  ['smtp', 'smtps'],
]);

/** Finds out what listens on an open port from what it says. Throws only if no connection can be made. */
export async function identify(
  endpoint: Endpoint,
  unit: Unit,
  patience: Patience = 'full',
): Promise<Identity> {
  const plain = new Prober(unit.gate, endpoint, false);
  if (unit.scope.checkSending(endpoint))
    return identityOf(await plain.listen(PRINTER_GREETING_MS, unit.signal), false);

  const answer = await examine(plain, patience, unit.signal);
  if (answer.match?.service !== tls) return identityOf(answer, false);
  const inside = await examine(new Prober(unit.gate, endpoint, true), patience, unit.signal).catch(
    (error: unknown) => {
      // The port speaks TLS, but only an obsolete version, with a client certificate or with ALPN.
      if (error instanceof NetError) return answer;
      throw error;
    },
  );
  const match = (mayHideHttp2(inside) && (await recogniseHttp2(endpoint, unit))) || inside.match;
  return identityOf({ ...inside, match }, true);
}

/** A server that speaks only HTTP/2 hangs up on HTTP/1, answers with frames, or refuses it without naming itself. */
function mayHideHttp2(result: ProbeResult): boolean {
  const { match } = result;
  return !match || match.service === tls || (mayHideTls(result) && !match.recognition.product);
}

async function examine(prober: Prober, patience: Patience, signal: AbortSignal): Promise<ProbeResult> {
  const answer = await withChildSignal(signal, (child) => firstRecognised(prober, patience, child));
  if (!answer.match) return answer;
  const { service, recognition } = answer.match;
  const more = await service.enquire?.(recognition, prober.requester(WAITS_MS[patience].response, signal));
  return { ...answer, match: { service, recognition: { ...recognition, ...more } } };
}

/** Listens; if nothing comes, tries HTTP and TLS; if they fail or are slow, every other protocol at once. */
async function firstRecognised(
  prober: Prober,
  patience: Patience,
  signal: AbortSignal,
): Promise<ProbeResult> {
  const { response: responseMs, lateGreeting } = WAITS_MS[patience];
  const send = (request: ProbeRequest): Promise<ProbeResult | undefined> =>
    prober.send(request, signal).catch((error: unknown) => {
      if (error instanceof NetError && error.kind === 'local') throw error;
      return undefined;
    });

  const sayHello = (): Promise<ProbeResult | undefined> =>
    send({ probe: clientHello(everydayOffer(prober.endpoint.host)), responseMs });

  let hello: Promise<ProbeResult | undefined> | undefined;
  let onSilence = (): void => {};
  const silence = new Promise<void>((resolve) => {
    onSilence = () => {
      if (!prober.overTls) hello = sayHello();
      hello?.catch(() => {});
      resolve();
    };
  });
  // A web application may be slow to respond.
  const pageMs = patience === 'full' ? prober.timeoutMs : responseMs;
  const opening = prober.send(
    { listenMs: GREETING_MS, probe: http.probe, responseMs: pageMs, onSilence },
    signal,
  );
  await Promise.race([opening, silence]);

  const firstWave = [
    opening,
    Promise.resolve(hello).then((answer) => (answer?.match?.service === http ? undefined : answer)),
  ];

  const secondWave = Promise.race([Promise.allSettled(firstWave), sleep(SECOND_WAVE_AFTER_MS, signal)]).then(
    async () => {
      const heard = await Promise.race([opening, sleep(0, signal)]);
      // A service that sent an unknown banner, or answered in HTTP, gets no more probes.
      if (heard?.match || heard?.isGreeting || patience === 'brief') return undefined;
      const requests = laterProbes(prober).map((probe): ProbeRequest => ({ probe, responseMs }));
      return firstMatch([...requests, { listenMs: lateGreeting, responseMs }].map(send));
    },
  );

  const answer = (await firstMatch([...firstWave, secondWave])) ?? (await opening);
  let secure: ProbeResult | undefined;
  if (hello && mayHideTls(answer)) {
    secure = await hello;
    // A ClientHello that was lost in transit says nothing about the port.
    if (!secure?.response.length) secure = await sayHello();
  }
  signal.throwIfAborted();
  return secure?.match?.service === tls ? secure : answer;
}

/** A TLS port may answer any plain probe with an HTTP error or a redirect, so only a success proves plain HTTP. */
function mayHideTls({ match, response }: ProbeResult): boolean {
  return match?.service === http && !/^HTTP\/\S+ 2/.test(textOf(response));
}

function laterProbes({ overTls, endpoint }: Prober): Buffer[] {
  const others = SERVICES.flatMap((service) => (service.probe && service !== http ? [service.probe] : []));
  return overTls
    ? others
    : [...others, clientHello(everydayOffer(endpoint.host, 'SSLv3')), ssl2ClientHello()];
}

/** The first answer that was recognised, or undefined once all are in. */
function firstMatch(attempts: readonly Promise<ProbeResult | undefined>[]): Promise<ProbeResult | undefined> {
  return new Promise((resolve, reject) => {
    const watched = attempts.map((attempt) => attempt.then((answer) => answer?.match && resolve(answer)));
    Promise.all(watched).then(() => resolve(undefined), reject);
  });
}

function identityOf({ match, response, isGreeting }: ProbeResult, overTls: boolean): Identity {
  const {
    service: stated,
    product,
    version,
    banner = !match && isGreeting ? firstLine(textOf(response)) : '',
  } = match?.recognition ?? {};
  const name = stated ?? match?.service.name ?? 'unknown';
  const nameOverTls =
    name === 'unknown' ? tls.name : (match?.service.nameOverTls ?? NAMES_OVER_TLS.get(name) ?? name);
  return {
    service: overTls ? nameOverTls : name,
    product: product ? truncate(product, 80) : null,
    version: version ? truncate(version, 40) : null,
    tls: overTls,
    banner: banner ? truncate(banner, 200) : null,
  };
}
