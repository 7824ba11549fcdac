import * as z from 'zod';
import { isAddress } from '../../../platform/net/address.js';
import { conclusive } from '../../../platform/net/dns-query/answer.js';
import { isQueryable } from '../../../platform/net/dns-query/message.js';
import { NetError } from '../../../platform/net/errors.js';
import { destinationOf, formatEndpoint, hostOf } from '../../../platform/net/host.js';
import { forEachConcurrently } from '../../../shared/support/semaphore.js';
import { listSome, shellLine } from '../../../shared/support/text.js';
import { discoverName } from '../../dns/discover-name.js';
import { domainOf, lookUp } from '../../dns/look-up.js';
import type { Detection } from '../../engine/check.js';
import type { Task, Unit } from '../../engine/step.js';
import { PROVIDERS } from '../../technologies/providers.js';
import { signsIn } from '../../technologies/recognise.js';
import { curlFlagsOf, evidenceOf } from '../../web/pages/evidence.js';
import { pageOf } from '../../web/pages/page.js';
import { askForHost, type HostResponse, NO_RESPONSE } from './ask-for-host.js';
import { hiddenVirtualHost } from './checks/registry.js';
import { HOST_WORDS } from './host-words.js';
import { VirtualHostTest } from './virtual-host-test.js';

const LOCALHOST = /(?:^|\.)localhost$/;
const NAMES_AT_ONCE = 4;
const MAX_CERTIFICATE_NAMES = 50;
const MAX_ORIGINS_PER_DOMAIN = 25;

const inputSchema = z.object({ origin: z.string() });

/** Looks for further sites on the server of one origin. */
export const virtualHostsTask: Task<z.infer<typeof inputSchema>> = {
  id: 'advanced_recon.virtual-hosts',
  step: 'advanced_recon',
  input: inputSchema,
  checks: [hiddenVirtualHost.id],
  concurrency: { total: 16, perHost: 1 },
  describe: ({ origin }) => ({ host: hostOf(origin), place: origin }),
  quotas: ({ origin }) => [
    {
      place: domainOf(hostOf(origin)) ?? hostOf(origin),
      reason: `Virtual hosts are tested on only the first ${MAX_ORIGINS_PER_DOMAIN} origins of a domain`,
      limit: MAX_ORIGINS_PER_DOMAIN,
      countedAt: domainOf(hostOf(origin)) ?? hostOf(origin),
    },
  ],

  async run({ origin }, unit) {
    const skip = (reason: string): void => unit.cover({ status: 'skipped', reason });
    if (unit.plan.proxy) return skip('Virtual hosts cannot be tested through a proxy (see --proxy)');

    const url = new URL(origin);
    const home = await askForHost(url, url.hostname, unit);
    if (home.status === NO_RESPONSE) return skip('The server does not answer an anonymous user');
    if (unit.onlyChecks && home.status >= 500)
      throw new NetError('unreachable', `The server answered ${home.status}`);
    const cdn = signsIn(pageOf(home, unit), PROVIDERS).find(({ category }) => category === 'cdn');
    if (cdn) return skip(`Behind ${cdn.name}, other names lead to other servers`);
    await search(url, home, unit);
  },
};

async function search(url: URL, home: HostResponse, unit: Unit): Promise<void> {
  const server = destinationOf(url);
  const domain = domainOf(server.host);
  const hasDns = domain === undefined || (await lookUp(server.host, 'A', unit)) !== undefined;
  const own = await unit.gate.addressesOf(server.host);
  const test = new VirtualHostTest(url, unit);
  const leftAlone: string[] = [];

  await forEachConcurrently(candidates(server.host, home), NAMES_AT_ONCE, async (name) => {
    const site = { ...server, host: name };
    const denial = unit.scope.check(site);
    // No flag lifts an exclusion or an allow-list.
    if (denial?.allowWith === null || own.every((address) => unit.scope.checkAddress(site, address))) return;
    // On a named target, a name that DNS knows is another site, with a scope of its own.
    if (denial && !isAddress(server.host) && !LOCALHOST.test(name)) {
      if (domainOf(name) !== domain) return;
      if (hasDns && (await addressesOf(name, unit)).length > 0) return void leftAlone.push(name);
    }

    const responses = await test.tryName(name);
    if (!responses) return;
    const published = hasDns ? await addressesOf(name, unit).catch(unlessNetError) : [];
    if (published?.some((address) => own.includes(address))) await discoverName(name, url.origin, unit);
    else
      unit.report(hiddenVirtualHost, {
        ...detectionOf(url, name, responses, unit),
        confidence: published ? 'confirmed' : 'likely',
      });
  });

  if (leftAlone.length > 0) {
    const reason = `In DNS and out of scope: ${listSome(leftAlone.sort(), 5)} (allow them with --scope '*.${domain}')`;
    unit.cover({ status: 'skipped', place: `Other names at ${url.origin}`, reason, checks: [] });
  }
}

/** Words under the target's domain, or for an address under that of its certificate, and the certificate's names. */
function candidates(host: string, { certificateNames }: HostResponse): string[] {
  const named = certificateNames.filter(isQueryable).slice(0, MAX_CERTIFICATE_NAMES);
  const local = LOCALHOST.test(host) ? 'localhost' : undefined;
  const domain = domainOf(host) ?? local ?? (isAddress(host) ? named.map(domainOf).find(Boolean) : undefined);
  const guessed = HOST_WORDS.map((word) => (domain ? `${word}.${domain}` : word));
  return [...new Set(['localhost', ...named, ...guessed])].filter((name) => name !== host);
}

async function addressesOf(name: string, unit: Unit): Promise<string[]> {
  if (domainOf(name) === undefined) return [];
  const ipv4 = conclusive(await unit.gate.dns.query(name, 'A'));
  const ipv6 = ipv4.rcode === 'NXDOMAIN' ? [] : await unit.gate.dns.values(name, 'AAAA');
  return [...ipv4.records.map(({ value }) => value), ...ipv6];
}

function unlessNetError(error: unknown): undefined {
  if (!(error instanceof NetError)) throw error;
}

function detectionOf(
  url: URL,
  name: string,
  [site, control]: [HostResponse, HostResponse],
  unit: Unit,
): Detection {
  const title = pageOf(site, unit).document.title;
  const summary = `The server has a site for ${name} (status ${site.status}), unlike its own and that of a made-up name`;
  const controls = control.status === NO_RESPONSE ? [] : [{ response: control }];
  const evidence = evidenceOf(summary, [{ response: site, excerpt: title }, ...controls], unit.redactor);
  const words = [
    '--connect-to',
    `::${formatEndpoint(destinationOf(url))}`,
    `${url.protocol}//${site.request.headers?.host}/`,
  ];
  const command = shellLine('curl', ...curlFlagsOf(site), ...words);
  return { location: url.origin, parameter: name, evidence: { ...evidence, command } };
}
