import { dirname } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import type { Report } from '../../../../src/index.js';
import { certificate } from '../../../labs/certificates.js';
import { file, memcached, postgres, redis, sshd } from '../../../labs/daemons.js';
import {
  answering,
  dnsmasq,
  lineServer,
  mongodb,
  oldSsh,
  rdp,
  relay,
  smb,
  upstreamResolver,
  vnc,
  vsftpd,
  xrdp,
} from '../../../labs/network-services.js';
import { freePort } from '../../../labs/ports.js';
import { greeter, site, typed } from '../../../labs/servers.js';
import { engagement } from '../../../support/engagement.js';
import { lacks } from '../../../support/programs.js';
import { gapsIn } from '../../../support/reports.js';

const STEPS = ['network_penetration'];
const endpointOf = (port: number) => `127.0.0.1:${port}`;
const flawsAt = (report: Report, port: number) =>
  report.findings
    .filter(({ location }) => location.includes(endpointOf(port)))
    .map(({ check, parameter }) => [check, parameter].filter(Boolean).join(' '))
    .sort();

type Pair = [flawed: Promise<number>, sound: Promise<number>, flaws: string[]];

/** Scans both servers of each pair, then puts the sound ones in the flawed ones' places and retests. */
function pairsOf(makePairs: () => Promise<Record<string, Pair>>) {
  const lab = {} as Awaited<ReturnType<typeof engagement>> & {
    report: Report;
    pairs: { name: string; front: Awaited<ReturnType<typeof relay>>; sound: number; flaws: string[] }[];
  };
  beforeAll(async () => {
    const made = Object.entries(await makePairs());
    lab.pairs = await Promise.all(
      made.map(async ([name, [flawed, sound, flaws]]) => ({
        name,
        front: await relay(await flawed),
        sound: await sound,
        flaws,
      })),
    );
    Object.assign(lab, await engagement());
    const ports = lab.pairs.flatMap(({ front, sound }) => [front.port, sound]);
    lab.report = await lab.scan(ports.map(endpointOf), STEPS);
  });

  test('each flaw is found, on any port, and none on its sound twin', () => {
    const { pairs, report } = lab;
    expect(gapsIn(report)).toEqual([]);
    expect(
      pairs.map(({ name, front, sound }) => [name, flawsAt(report, front.port), flawsAt(report, sound)]),
    ).toEqual(pairs.map(({ name, flaws }) => [name, flaws, []]));
    for (const { evidence } of report.findings) expect(evidence.command).toContain('127.0.0.1');
  });

  test('a retest finds each still there, and fixed once the server is sound', async () => {
    const notOf = async (verdict: string) =>
      (await lab.retest(lab.report.findings))
        .filter(({ retest }) => retest?.verdict !== verdict)
        .map(({ check, retest }) => `${check}: ${retest?.reason}`);
    expect(await notOf('still_there')).toEqual([]);
    for (const { front, sound } of lab.pairs) front.to = sound;
    expect(await notOf('fixed')).toEqual([]);
  });
  return lab;
}

describe.skipIf(lacks('sshd', 'vsftpd', 'redis-server', 'memcached', 'postgres', 'dnsmasq', 'xrdp'))(
  'real servers',
  () => {
    const lab = pairsOf(async () => {
      vi.stubEnv('SASL_CONF_PATH', dirname(file('memcached.conf', 'mech_list: plain\n')));
      const identity = await certificate();
      const on = async (
        daemon: (port: number, ...options: string[]) => Promise<number>,
        ...options: string[]
      ) => daemon(await freePort(), ...options);
      const upstream = await upstreamResolver();
      const database = (rules: string) => postgres(identity, rules).then(({ port }) => port);
      const scram = database('hostssl all all 127.0.0.1/32 scram-sha-256');
      const ftpOverTls = vsftpd(['anonymous_enable=NO', 'local_enable=YES'], identity);
      const [openRedis, openMemcached] = [on(redis), on(memcached)];
      const weakSsh = 'KexAlgorithms +diffie-hellman-group1-sha1\nCiphers +aes128-cbc\nMACs +hmac-md5';
      return {
        redis: [openRedis, on(redis, '--requirepass', 'long-enough'), ['redis-no-authentication']],
        'redis with an ACL for health checks': [
          on(redis, '--rename-command', 'EXISTS', ''),
          on(redis, '--user', 'default', 'on', 'nopass', '-@all', '+ping', '+info'),
          ['redis-no-authentication'],
        ],
        memcached: [
          openMemcached,
          on(memcached, '-Y', file('users', 'app:long-enough\n')),
          ['memcached-no-authentication'],
        ],
        'memcached with SASL': [openMemcached, on(memcached, '-S'), ['memcached-no-authentication']],
        postgresql: [
          database('hostssl all all 127.0.0.1/32 trust\nhostnossl all all 127.0.0.1/32 password'),
          scram,
          ['clear-text-sign-in', 'postgresql-no-authentication'],
        ],
        ftp: [
          vsftpd(['anonymous_enable=YES', 'local_enable=YES']),
          ftpOverTls,
          ['clear-text-sign-in', 'ftp-anonymous'],
        ],
        'ftp for guests over TLS only': [
          vsftpd(['anonymous_enable=YES', 'allow_anon_ssl=YES', 'force_anon_logins_ssl=YES'], identity),
          ftpOverTls,
          ['ftp-anonymous'],
        ],
        ssh: [
          on(sshd, weakSsh),
          on(sshd),
          ['ssh-weak-algorithms MAC', 'ssh-weak-algorithms cipher', 'ssh-weak-algorithms key exchange'],
        ],
        // xrdp has no NLA to turn on.
        rdp: [xrdp(identity), rdp(true), ['rdp-without-nla']],
        dns: [
          dnsmasq(`--server=127.0.0.1#${upstream}`),
          dnsmasq('--local=/#/', '--host-record=printer.office.test,127.0.0.1'),
          ['dns-open-recursion'],
        ],
      };
    });

    test('only questions are sent: no password, no write, no listing', () => {
      const sentTo = (name: string) =>
        Buffer.concat(lab.pairs.find((pair) => pair.name === name)!.front.sent).toString('latin1');
      expect(sentTo('redis')).toMatch(/EXISTS parapet/);
      expect(sentTo('redis')).not.toMatch(/\b(?:AUTH|SET|KEYS|SCAN|CONFIG)\b/);
      expect(sentTo('memcached')).not.toMatch(/\b(?:set|stats|lru_crawler)\b/);
      expect(new Set(sentTo('ftp').trim().split('\r\n'))).toEqual(
        new Set(['USER anonymous', 'PASS anonymous@parapet.invalid', 'USER parapet', 'QUIT']),
      );
    });

    test('the port scan names a DNS server', () => {
      const { sound } = lab.pairs.find(({ name }) => name === 'dns')!;
      expect(lab.report.ports.find(({ port }) => port === sound)).toMatchObject({
        service: 'dns',
        product: 'dnsmasq',
      });
    });
  },
);

describe('mocks', () => {
  const CLEAR = ['clear-text-sign-in'];
  const smtp = (extension: string) => lineServer('220 mail ESMTP', { EHLO: `250-mail\r\n250 ${extension}` });
  const imap = (names: string) =>
    lineServer('* OK ready', { a1: `* CAPABILITY IMAP4rev1 ${names}\r\na1 OK` });
  const pop3 = (response: string) =>
    lineServer('+OK ready', { CAPA: '+OK\r\nSTLS\r\nUSER\r\n.', USER: response });
  const health = typed('application/json', '{"cluster_name":"logs","number_of_data_nodes":1}');

  pairsOf(async () => ({
    mongodb: [mongodb(false), mongodb(true), ['mongodb-no-authentication']],
    smb: [smb(false), smb(true), ['smb-signing-not-required', 'smb-version-1']],
    rdp: [rdp(false), rdp(true), ['rdp-without-nla']],
    vnc: [vnc(1), vnc(2), ['vnc-no-authentication']],
    ssh: [oldSsh(true), oldSsh(false), ['ssh-version-1']],
    smtp: [smtp('AUTH CRAM-MD5 LOGIN'), smtp('AUTH CRAM-MD5'), CLEAR],
    imap: [imap('STARTTLS'), imap('STARTTLS LOGINDISABLED'), CLEAR],
    pop3: [pop3('+OK'), pop3('-ERR Use STLS first'), CLEAR],
    elasticsearch: [
      site({ '/_cluster/health': health }).then(({ port }) => port),
      site({ '*': { status: 401 } }).then(({ port }) => port),
      ['exposed-elasticsearch'],
    ],
  }));

  test('a service that is busy, silent or gone is a gap and no fix, but a closed Telnet port is one', async () => {
    const { scan, verdicts } = await engagement();
    const cache = await relay(
      await answering((message) => (message.includes('get ') ? 'END\r\n' : 'VERSION 1.6.9\r\n')),
    );
    const telnet = await greeter('\xff\xfd\x18login: ');
    const busy = await lineServer('220 FTP ready', { USER: '421 Too many connections' });
    const report = await scan([cache.endpoint, telnet.endpoint, endpointOf(busy)], STEPS, { timeout: 1 });
    expect(report.scan.status).toBe('partial_success');
    expect(new Set(gapsIn(report).map(({ place }) => place))).toEqual(new Set([endpointOf(busy)]));
    const { findings } = report;
    expect(findings.map(({ check }) => check)).toEqual(['memcached-no-authentication', 'clear-text-sign-in']);

    cache.to = await answering(() => '');
    expect(await verdicts(findings)).toEqual(['cannot_tell', 'still_there']);
    cache.stop();
    telnet.stop();
    expect(await verdicts(findings)).toEqual(['cannot_tell', 'fixed']);
  });

  test('Elasticsearch is one finding with vuln_scan, and is asked anonymously', async () => {
    const { scan } = await engagement();
    const open = await site({ '/': '{}', '/_cluster/health': health });
    const both = await scan(open.endpoint, [...STEPS, 'vuln_scan'], { browser: false });
    expect(flawsAt(both, open.port)).toEqual(['exposed-elasticsearch']);

    const closed = await site({
      '/_cluster/health': (_, { headers }) => (headers.authorization ? health : { status: 401 }),
    });
    const signedIn = await scan(closed.endpoint, STEPS, { headers: ['Authorization: Bearer canary-token'] });
    expect(closed.paths()).toContain('/_cluster/health');
    expect(signedIn.findings).toEqual([]);
  });
});
