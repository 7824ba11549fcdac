import assert from 'node:assert/strict';
import { formatPorts } from '../../src/core/platform/net/ports.js';
import { COMMON_PORTS } from '../../src/core/scanner/protocols/common-ports.js';
import { certificate } from '../labs/certificates.js';
import { file, nginx, redis, sshd } from '../labs/daemons.js';
import { NMAP_OPTIONS, portsOfNmap, SSLSCAN_OPTIONS, suitesOfSslscan } from '../labs/peers.js';
import { stopEverything } from '../support/resources.js';
import { Link } from './link.js';
import { compare } from './table.js';

const CONNECTS_A_SECOND = 2500;
const SERVICES = '22 ssh,80 http,443 http,6379 redis';
const TLS_PORTS = Array.from({ length: 20 }, (_, index) => 8440 + index);

function servicesOf(ports: { port: number; service: string }[]): string {
  return ports.map(({ port, service }) => `${port} ${service.replace('https', 'http')}`).join();
}

export async function benchPorts(isFar: boolean): Promise<void> {
  const identities = [await certificate({ rsaBits: 2048 })];
  await Promise.all([nginx([{ port: 80 }, { port: 443, identities }]), sshd(22), redis(6379)]);
  const link = await Link.to([22, 80, 443, 6379], isFar);
  const [ourCap, theirCap] = ['--connect-rate', '--max-rate'].map((flag) =>
    isFar ? [flag, CONNECTS_A_SECOND] : [],
  );

  const contest = (ports: string, runs: number, goal?: number) => ({
    runs,
    goal,
    async ours() {
      const { report, seconds } = await link.scan([
        link.host,
        '--steps',
        'port_scan',
        '-p',
        ports,
        ...ourCap!,
      ]);
      assert.equal(servicesOf(report.ports), SERVICES);
      return seconds;
    },
    async theirs() {
      const { stdout, seconds } = await link.run('nmap', [
        ...NMAP_OPTIONS,
        '-sV',
        '-p',
        ports,
        ...theirCap!,
        link.host,
      ]);
      assert.equal(servicesOf(portsOfNmap(stdout)), SERVICES);
      return seconds;
    },
  });
  await compare(
    link.name('All 65,535 ports, with services'),
    'nmap',
    isFar ? contest('1-65535', 1) : contest('1-65535', 3, 0.33),
  );
  if (!isFar)
    await compare(
      `${COMMON_PORTS.length} common ports, with services`,
      'nmap',
      contest(formatPorts(COMMON_PORTS), 1, 0.5),
    );
  await stopEverything();
}

export async function benchTls(isFar: boolean): Promise<void> {
  const identities = [await certificate({ rsaBits: 2048 })];
  const directives = 'ssl_protocols TLSv1 TLSv1.1 TLSv1.2 TLSv1.3; ssl_ciphers HIGH:!DHE:@SECLEVEL=0;';
  await nginx(TLS_PORTS.map((port) => ({ port, identities, directives })));
  const link = await Link.to(TLS_PORTS, isFar);

  // One endpoint on loopback has no goal, since it mostly measures Node's start-up.
  for (const [count, goal] of [
    [1, isFar ? 0.4 : undefined],
    [20, isFar ? undefined : 0.33],
  ] as const) {
    const endpoints = TLS_PORTS.slice(0, count).map((port) => `${link.host}:${port}`);
    let found: string[] = [];
    await compare(
      link.name(`TLS versions and suites, ${count === 1 ? 'one endpoint' : `${count} endpoints`}`),
      'sslscan',
      {
        runs: isFar ? 1 : 5,
        goal,
        async ours() {
          const { report, seconds } = await link.scan([
            ...endpoints.map((each) => `https://${each}`),
            '--steps',
            'ssl_analysis',
          ]);
          found = report.tls
            .flatMap(({ protocols }) => protocols.flatMap(({ cipher_ids }) => cipher_ids))
            .sort();
          return seconds;
        },
        async theirs() {
          const targets = file('targets', `${endpoints.join('\n')}\n`);
          const { stdout, seconds } = await link.run('sslscan', [...SSLSCAN_OPTIONS, `--targets=${targets}`]);
          assert.deepEqual(Object.values(suitesOfSslscan(stdout)).flat().sort(), found);
          assert.ok(found.length >= 48 * count, `only ${found.length} suites`);
          return seconds;
        },
      },
    );
  }
  await stopEverything();
}
