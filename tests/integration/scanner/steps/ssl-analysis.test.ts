import { getDiffieHellman, X509Certificate } from 'node:crypto';
import { createSecureContext, TLSSocket, type TlsOptions } from 'node:tls';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { scan } from '../../../../src/index.js';
import { certificate, type Identity } from '../../../labs/certificates.js';
import { dnsLab } from '../../../labs/dns.js';
import { oldTlsLab } from '../../../labs/old-tls.js';
import { type Lab, site, tcpLab } from '../../../labs/servers.js';
import { checksIn, findingsOf, gapsIn } from '../../../support/reports.js';

const steps = ['ssl_analysis'];
const root = await certificate({ names: ['root.test'], isAuthority: true });
const intermediate = await certificate({ names: ['intermediate.test'], isAuthority: true, issuer: root });

afterEach(() => vi.unstubAllEnvs());

async function analyse(lab: Lab | Promise<Lab>, host = 'localhost') {
  const report = await scan(`https://${host}:${(await lab).port}`, { steps });
  return { report, checks: checksIn(report), ...report.tls[0]! };
}

function serving(chain: Identity[], options: TlsOptions = {}): Promise<Lab> {
  vi.stubEnv('NODE_EXTRA_CA_CERTS', root.certFile);
  const tls = {
    key: chain[0]!.key,
    cert: chain.map(({ cert }) => cert).join(''),
    ciphers: 'DEFAULT:@SECLEVEL=0',
    ...options,
  };
  return site({ '/': 'hello' }, { tls });
}

describe('certificates', () => {
  test.for(['TLSv1.2', 'TLSv1.3'] as const)(
    'a sound chain over %s gets an A and no finding',
    async (minVersion) => {
      const result = await analyse(
        serving([await certificate({ issuer: intermediate }), intermediate], { minVersion }),
      );
      expect(result).toMatchObject({ checks: [], grade: 'A' });
      expect(result.certificate).toMatchObject({
        subject: 'CN=localhost',
        names: ['localhost', '127.0.0.1'],
        signature_algorithm: 'SHA-256 with ECDSA',
        trusted: true,
        chain: [{ subject: 'CN=intermediate.test' }],
      });
    },
  );

  test.for<[string, Parameters<typeof certificate>[0], string]>([
    ['expired', { valid: [-100, -1] }, 'F'],
    ['not-yet-valid', { valid: [2, 100] }, 'F'],
    ['expiring', { valid: [-360, 5] }, 'A'],
    ['name-mismatch', { names: ['other.test'] }, 'C'],
    ['self-signed', { issuer: undefined }, 'C'],
    ['untrusted', { issuer: intermediate }, 'C'],
    ['weak-key', { rsaBits: 1024 }, 'C'],
    ['weak-signature', { hash: 'SHA-1' }, 'C'],
  ])('%s, and nothing else', async ([flaw, wish, grade]) => {
    const result = await analyse(serving([await certificate({ issuer: root, ...wish })]));
    expect(result).toMatchObject({ checks: [`tls-certificate-${flaw}`], grade });
    expect(result.report.findings[0]!.evidence.command).toMatch(
      /^openssl s_client -connect localhost:\d+ -servername localhost/,
    );
  });

  test("an issuer that has expired, is no authority, or merely has a root's name is not trusted", async () => {
    const issuers = await Promise.all([
      certificate({ names: ['old.test'], isAuthority: true, issuer: root, valid: [-9, -1] }),
      certificate({ names: ['leaf.test'], issuer: root }),
      certificate({ names: ['root.test'], isAuthority: true }),
    ]);
    for (const issuer of issuers) {
      expect((await analyse(serving([await certificate({ issuer }), issuer]))).checks).toEqual([
        'tls-certificate-untrusted',
      ]);
    }
  });

  test('the name is sent, and a wildcard covers one label', async () => {
    const { resolver } = await dnsLab(() => '127.0.0.1');
    const wildcard = createSecureContext(await certificate({ names: ['*.app.test'], issuer: root }));
    const lab = await serving([await certificate({ issuer: root })], {
      SNICallback: (_, done) => done(null, wildcard),
    });
    const report = await scan(
      ['a.app.test', 'b.a.app.test'].map((host) => `https://${host}:${lab.port}`),
      { steps, resolver },
    );
    expect(report.tls.map((endpoint) => endpoint.certificate?.name_matches)).toEqual([true, false]);
  });
});

describe('protocols and suites that OpenSSL no longer has', async () => {
  const { der } = await certificate({ rsaBits: 2048 });
  const order = [0x0005, 0x0013, 0x000a, 0x0003, 0x0032, 0x0009, 0x002f];

  test.for([false, true])('SSL 2, SSL 3, RC4, DES and export, in order (hangs up: %s)', async (hangsUp) => {
    const lab = oldTlsLab({
      certificate: der,
      hangsUp,
      ssl2Ciphers: [0x010080, 0x0700c0],
      prime: getDiffieHellman('modp14').getPrime(),
      suites: { 768: [0x0004], 769: order },
    });
    const { protocols, grade, report } = await analyse(lab);

    expect(protocols.map(({ version, cipher_ids }) => [version, cipher_ids.map(Number)])).toEqual([
      ['SSLv2', [0x010080, 0x0700c0]],
      ['SSLv3', [0x0004]],
      ['TLSv1.0', order],
    ]);
    expect(protocols[2]).toMatchObject({
      server_order: true,
      ciphers: expect.arrayContaining(['TLS_RSA_WITH_RC4_128_SHA']),
    });
    expect(
      findingsOf(report, 'tls-weak-cipher')
        .map(({ parameter }) => parameter)
        .sort(),
    ).toEqual(['64-bit blocks', 'DES', 'RC4', 'export']);
    expect([grade, report.scan.status]).toEqual(['F', 'completed']);
  });

  test('a port scan finds a server that speaks SSL 2 alone', async () => {
    const lab = await oldTlsLab({ certificate: der, hangsUp: true, ssl2Ciphers: [0x010080] });
    const report = await scan(lab.endpoint);
    expect(report.ports).toMatchObject([{ service: 'tls', tls: true }]);
    expect(report.tls).toMatchObject([
      { protocols: [{ version: 'SSLv2' }], certificate: { key_bits: 2048 } },
    ]);
  });

  test('a key exchange that the server prefers and cannot do hides no other', async () => {
    const lab = oldTlsLab({
      certificate: der,
      suites: { 771: [0x009f, 0x009d, 0xc030, 0x002f] },
      broken: [0x009f],
    });
    expect((await analyse(lab)).protocols[0]!.cipher_ids).toEqual(['0x009D', '0xC030', '0x002F']);
  });

  test('dropped connections lose no suite', async () => {
    const { protocols } = await analyse(
      oldTlsLab({ certificate: der, suites: { 771: order }, drops: (count) => count % 11 === 0 }),
    );
    expect(protocols[0]!.cipher_ids.map(Number)).toEqual(order);
  });

  test('a server that stops answering gets no grade', async () => {
    const { grade, report } = await analyse(
      oldTlsLab({ certificate: der, suites: { 771: order }, drops: (count) => count > 16 }),
    );
    expect([grade, report.scan.status]).toEqual([null, 'partial_success']);
  });

  test('without forward secrecy', async () => {
    expect((await analyse(oldTlsLab({ certificate: der, suites: { 771: [0x009c] } }))).checks).toContain(
      'tls-no-forward-secrecy',
    );
  });
});

describe('STARTTLS', async () => {
  const secureContext = createSecureContext({
    ...(await certificate()),
    maxVersion: 'TLSv1.2',
    ciphers: 'ECDHE-ECDSA-AES128-GCM-SHA256',
  });

  function upgrading(greeting: string, command: RegExp, consent: string, otherwise: string): Promise<Lab> {
    return tcpLab((socket) => {
      socket.write(greeting);
      socket.on('data', function onLine(line) {
        if (!command.test(String(line))) return void socket.write(otherwise);
        socket.off('data', onLine).write(consent);
        new TLSSocket(socket, { isServer: true, secureContext }).on('error', () => {});
      });
    });
  }

  test.for<[string, ...Parameters<typeof upgrading>]>([
    ['smtp', '220 lab ESMTP\r\n', /^STARTTLS/, '220 go on\r\n', '250-lab\r\n250 STARTTLS\r\n'],
    ['ftp', '220-Welcome\r\n220 FTP ready\r\n', /^AUTH TLS/, '234 go on\r\n', '500 no\r\n'],
    ['imap', '* OK ready\r\n', /^a1 STARTTLS/, 'a1 OK go on\r\n', '* BAD no\r\n'],
    ['pop3', '+OK ready\r\n', /^STLS/, '+OK go on\r\n', '-ERR no\r\n'],
  ])('%s, on any port', async ([starttls, ...dialogue]) => {
    const report = await scan((await upgrading(...dialogue)).endpoint, { steps });
    const protocols = [{ version: 'TLSv1.2', ciphers: ['TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256'] }];
    expect(report.tls).toMatchObject([{ starttls, protocols, certificate: { subject: 'CN=localhost' } }]);
    expect(report.scan.steps).toEqual([{ id: 'ssl_analysis', status: 'completed', reason: null }]);
  });

  test('a service that refuses it is a finding, not a gap', async () => {
    const report = await scan((await upgrading('+OK ready\r\n', /^never/, '', '-ERR no\r\n')).endpoint, {
      steps,
    });
    expect([checksIn(report), gapsIn(report)]).toEqual([['starttls-missing'], []]);
  });
});

test('an https URL on a plain port fails; an http URL is skipped', async () => {
  const lab = await site({ '/': 'hello' });
  expect((await analyse(lab)).report.scan.status).toBe('failed');
  expect((await scan(lab.origin, { steps })).scan).toMatchObject({
    status: 'completed',
    steps: [{ status: 'skipped' }],
  });
});

describe('a Diffie-Hellman group', () => {
  const DHE_RSA_AES_128_GCM = 0x009e;
  const withPrime = (prime?: Buffer) =>
    analyse(
      oldTlsLab({
        certificate: new X509Certificate(root.cert).raw,
        suites: { 771: [DHE_RSA_AES_128_GCM] },
        prime,
      }),
    );

  test.for([
    ['modp2', 1024, true],
    ['modp14', 2048, false],
  ] as const)('%s is measured', async ([group, bits, isWeak]) => {
    const { dh_bits, checks } = await withPrime(getDiffieHellman(group).getPrime());
    expect([dh_bits, checks.includes('tls-weak-dh-group')]).toEqual([bits, isWeak]);
  });

  test('that never arrives is a gap, and no clean result', async () => {
    expect(gapsIn((await withPrime()).report)).toMatchObject([
      { reason: expect.stringContaining('Diffie-Hellman') },
    ]);
  });
});
