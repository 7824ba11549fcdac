import { formatEndpoint } from '../../../../platform/net/host.js';
import { type OpenPort, openPortSchema } from '../../../../shared/contracts/observations.js';
import { shellLine } from '../../../../shared/support/text.js';
import type { Task, Unit } from '../../../engine/step.js';
import { bannerKindsOf } from '../../../intel/fingerprints.js';
import { onceEach, type Software, softwareInHeader, softwareOf } from '../../../intel/software.js';
import type { Shown } from '../../../known-flaws/match.js';
import { identify } from '../../../protocols/identify.js';
import { judgeVersions, VERSION_CHECKS } from './judge.js';

/** Matches what a port has said. It asks again only to retest a finding. */
export const portVersionsTask: Task<OpenPort> = {
  id: 'vuln_scan.port_versions',
  step: 'vuln_scan',
  input: openPortSchema,
  checks: VERSION_CHECKS,
  concurrency: { total: 16, perHost: 4 },
  describe: (port) => ({ host: port.host, place: formatEndpoint(port) }),

  async run(known, unit) {
    const { host, port } = known;
    const before = await softwareAt(known, unit);
    const now = unit.onlyChecks
      ? await softwareAt({ host, port, ...(await identify({ host, port }, unit)) }, unit)
      : before;
    await judgeVersions(
      before.map(({ software }) => software),
      now,
      unit,
    );

    // A web server is listed under its origin.
    for (const {
      software: { name, version },
    } of isWeb(known) ? [] : now) {
      const proof = known.banner ?? `${name} ${version ?? ''}`.trim();
      const place = formatEndpoint(known);
      unit.observe({
        kind: 'technology',
        data: { place, name, version, category: 'server', found_on: null, proof },
      });
    }
  },
};

async function softwareAt(port: OpenPort, unit: Unit): Promise<Shown[]> {
  const { product, version } = port;
  const banner = port.banner ?? '';
  const found: (Software | undefined)[] = [
    await unit.knowledge.recognise(bannerKindsOf(port.service), banner),
    product === null ? undefined : softwareOf(product, version, banner),
    ...(isWeb(port) ? softwareInHeader(banner) : []),
  ];
  return onceEach(found.flatMap((software) => (software ? [shownBy(port, software)] : [])));
}

function shownBy(port: OpenPort, software: Software): Shown {
  const location = formatEndpoint(port);
  const named = `${software.name} ${software.version}`;
  const exchanges = [{ request: `Connect to ${location} (${port.service})`, response: port.banner ?? named }];
  return {
    software,
    location,
    saying: `The service says that it is ${named}.`,
    evidence: (summary) => ({ summary, exchanges, command: shellLine(...commandFor(port)) }),
  };
}

function commandFor(open: OpenPort): string[] {
  const { host, service, tls } = open;
  const port = `${open.port}`;
  if (isWeb(open)) return ['curl', '-sIgk', `${service}://${formatEndpoint(open)}/`];
  if (/^(?:ssh|ftp|smtp|imap|pop3)$/.test(service)) return ['nc', '-w', '5', host, port];
  if (service === 'redis' && !tls) return ['redis-cli', '-h', host, '-p', port, 'info', 'server'];
  return ['nmap', '-Pn', '-sV', '-p', port, host];
}

function isWeb({ service }: OpenPort): boolean {
  return service === 'http' || service === 'https';
}
