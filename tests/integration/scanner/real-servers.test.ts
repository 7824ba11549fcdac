import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import type { Report } from '../../../src/index.js';
import { certificate } from '../../labs/certificates.js';
import { memcached, nginx, postgres, redis, sshd, weakDhParameters } from '../../labs/daemons.js';
import { nmap, sslscan } from '../../labs/peers.js';
import { freePort } from '../../labs/ports.js';
import { Cli } from '../../support/cli.js';
import { lacks } from '../../support/programs.js';
import { findingsOf } from '../../support/reports.js';
import { scratchFolder } from '../../support/resources.js';

describe.skipIf(lacks('nginx', 'sshd', 'redis-server', 'memcached', 'postgres', 'nmap', 'sslscan'))(
  'real servers, beside the peers',
  () => {
    const names = [
      'http',
      'modern',
      'legacy',
      'tls13',
      'ssh',
      'redis',
      'lockedRedis',
      'memcached',
      'closed',
      'postgres',
    ] as const;
    const ports = {} as Record<(typeof names)[number], number>;
    let report: Report;
    const tlsAt = (port: number) => report.tls.find((endpoint) => endpoint.port === port)!;
    const portAt = (port: number) => report.ports.find((open) => open.port === port)!;

    beforeAll(async () => {
      for (const name of names) ports[name] = await freePort();
      const [rsa, ecdsa] = [await certificate({ rsaBits: 2048 }), await certificate()];
      const root = scratchFolder();
      mkdirSync(join(root, 'files/old'), { recursive: true });
      writeFileSync(join(root, 'index.html'), '<a href="/files/">Files</a>');

      await nginx(
        [
          { port: ports.http, directives: 'autoindex on;' },
          {
            port: ports.modern,
            identities: [rsa],
            directives:
              'autoindex on; ssl_protocols TLSv1.2 TLSv1.3; ssl_ciphers ECDHE+AESGCM:ECDHE+CHACHA20;',
          },
          { port: ports.tls13, identities: [ecdsa], directives: 'autoindex on; ssl_protocols TLSv1.3;' },
          {
            port: ports.legacy,
            identities: [rsa, ecdsa],
            directives: `autoindex on; ssl_protocols TLSv1 TLSv1.1 TLSv1.2; ssl_prefer_server_ciphers on;
            ssl_ciphers ALL:COMPLEMENTOFALL:@SECLEVEL=0; ssl_dhparam ${weakDhParameters()};`,
          },
        ],
        root,
      );
      await Promise.all([
        sshd(ports.ssh),
        redis(ports.redis),
        redis(ports.lockedRedis, '--requirepass', 'x'),
        memcached(ports.memcached),
      ]);
      ports.postgres = (await postgres(rsa)).port;
      report = await new Cli().scan(['127.0.0.1', '-p', Object.values(ports).join()]);
    });

    test('the scan is complete', () => {
      expect(report.scan).toMatchObject({ status: 'completed', reason: null });
      expect(report.hosts).toMatchObject([{ open: 9, closed: 1, filtered: 0, untested: 0 }]);
    });

    test('ports, services and versions are those of nmap -sT -sV', async () => {
      const theirs = await nmap('-sV', '-p', Object.values(ports).join());
      const ours = report.ports.map(({ port, service, tls }) => ({
        port,
        service: service.replace('https', 'http'),
        tls,
      }));
      expect(ours).toEqual(theirs.map(({ port, service, tls }) => ({ port, service, tls })));

      for (const port of [ports.http, ports.modern, ports.ssh]) {
        expect(portAt(port).version).toMatch(/^\d/);
        expect(portAt(port).version).toBe(theirs.find((open) => open.port === port)!.version);
      }
      // nmap gives no version for these two, so the programs themselves are asked.
      const { stdout } = await execa('redis-server', ['--version']);
      expect(stdout).toContain(` v=${portAt(ports.redis).version} `);
      expect((await execa('memcached', ['--version'])).stdout).toBe(
        `memcached ${portAt(ports.memcached).version}`,
      );
      const products = [ports.http, ports.ssh, ports.lockedRedis, ports.postgres].map(
        (port) => portAt(port).product,
      );
      expect(products).toEqual(['nginx', 'OpenSSH', 'Redis', 'PostgreSQL']);
    }, 240_000);

    test.for(['modern', 'legacy', 'tls13', 'postgres'] as const)(
      '%s: the protocols and suites are those of sslscan',
      async (name) => {
        const theirs = await sslscan(ports[name], ...(name === 'postgres' ? ['--starttls-psql'] : []));
        expect(Object.keys(theirs)).not.toEqual([]);
        const ours = Object.fromEntries(
          tlsAt(ports[name]).protocols.map(({ version, cipher_ids }) => [version, cipher_ids.toSorted()]),
        );
        expect(ours).toEqual(
          Object.fromEntries(Object.entries(theirs).map(([version, ids]) => [version, ids.toSorted()])),
        );
      },
    );

    test("the server's order is found where it has one", async () => {
      const legacy = tlsAt(ports.legacy).protocols.find(({ version }) => version === 'TLSv1.2')!;
      expect(legacy.server_order).toBe(true);
      expect(legacy.cipher_ids).toEqual((await sslscan(ports.legacy, '--tls12'))['TLSv1.2']);
      expect(tlsAt(ports.modern).protocols.map(({ server_order }) => server_order)).toEqual([false, false]);
    });

    test('the careless server is graded below the careful one, with reasons', async () => {
      // Some builds of OpenSSL have no finite-field suites, and then neither has nginx.
      const hasDhe = (await sslscan(ports.legacy, '--tls12'))['TLSv1.2']!.includes('0x009E');
      expect(tlsAt(ports.modern)).toMatchObject({
        grade: 'C',
        grade_reasons: [expect.stringContaining('self-signed')],
      });
      expect(tlsAt(ports.tls13).certificate).toMatchObject({
        key_type: 'EC',
        key_bits: 256,
        name_matches: true,
      });
      expect(tlsAt(ports.postgres).starttls).toBe('postgresql');
      expect(tlsAt(ports.legacy)).toMatchObject({
        grade: 'F',
        dh_bits: hasDhe ? 1024 : null,
        other_certificates: [{ key_type: 'RSA' }],
      });

      const weaknesses = report.findings.filter(({ location }) => location === `127.0.0.1:${ports.legacy}`);
      expect(weaknesses.map(({ check, parameter }) => [check, parameter].join(' ').trim()).sort()).toEqual([
        'tls-certificate-self-signed',
        'tls-obsolete-protocol TLSv1.0',
        'tls-obsolete-protocol TLSv1.1',
        'tls-weak-cipher NULL',
        'tls-weak-cipher anonymous',
        ...(hasDhe ? ['tls-weak-dh-group'] : []),
      ]);
    });

    test("nginx's listing of a tree is one finding an origin", () => {
      const listing = findingsOf(report, 'directory-listing').filter(({ location }) =>
        location.startsWith('http:'),
      );
      const files = `http://127.0.0.1:${ports.http}/files/`;
      expect(listing).toMatchObject([{ location: files, places: [files, `${files}old/`] }]);
    });
  },
);
