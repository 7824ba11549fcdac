import { describe, expect, it } from 'vitest';
import { createResolve } from '../../../../src/core/platform/net/dns.js';
import { RefusedError } from '../../../../src/core/platform/net/errors.js';
import type { Gate, GateOptions } from '../../../../src/core/platform/net/gate.js';
import { nsd, scriptedDns, zone } from '../../../labs/name-servers.js';
import { gateTo } from '../../../support/gate.js';
import { lacks } from '../../../support/programs.js';

function gateFor(resolver: string, options: Partial<GateOptions> = {}, targets: string[] = []): Gate {
  return gateTo(targets, { resolve: createResolve(resolver), resolver, ...options });
}

const found = (name: string) => [{ type: 'A' as const, name, data: '127.0.0.9' }];

describe('DNS queries', () => {
  it.skipIf(lacks('nsd'))(
    'reads records, aliases and codes from nsd, over TCP when they are long',
    async () => {
      const long = Array.from({ length: 12 }, (_, index) => `long TXT "${index}${'x'.repeat(200)}" "end"`);
      const lines = `@ MX 10 Mail\n@ CAA 0 issue "ca.test"\nweb A 127.0.0.2\nwww CNAME cdn\ncdn CNAME web\nold CNAME gone`;
      const gate = gateFor(await nsd({ 'shop.test': zone('shop.test', [lines, ...long].join('\n')) }));

      expect(await gate.dns.query('WWW.shop.test.', 'A')).toMatchObject({
        rcode: 'NOERROR',
        isAuthoritative: true,
        aliases: ['cdn.shop.test', 'web.shop.test'],
        records: [{ name: 'web.shop.test', value: '127.0.0.2', ttl: 300 }],
      });
      expect(await gate.dns.query('old.shop.test', 'A')).toMatchObject({
        rcode: 'NXDOMAIN',
        aliases: ['gone.shop.test'],
      });
      expect(await gate.dns.values('shop.test', 'MX')).toEqual(['10 mail.shop.test']);
      expect(await gate.dns.values('shop.test', 'CAA')).toEqual(['0 issue "ca.test"']);
      const texts = await gate.dns.values('long.shop.test', 'TXT');
      expect(texts.filter((text) => text.endsWith('xend'))).toHaveLength(12);
      await expect(gate.dns.values('other.test', 'A')).rejects.toThrow('answered REFUSED');
    },
  );

  it('repeats lost queries, and counts every message', async () => {
    let seen = 0;
    const { resolver, asked } = await scriptedDns((name) => (++seen % 5 === 0 ? 'silence' : found(name)));
    const gate = gateFor(resolver);
    await gate.dns.query('first.test', 'A');
    const all = await Promise.all(Array.from({ length: 50 }, (_, n) => gate.dns.values(`n${n}.test`, 'A')));
    expect(all.flat()).toHaveLength(50);
    expect(gate.traffic.requests).toBeGreaterThan(60);
    await expect.poll(() => asked.length).toBe(gate.traffic.requests);
    expect([...gate.traffic.takeContacts().values()]).toMatchObject([{ kind: 'DNS', host: '127.0.0.1' }]);
  });

  it('asks again without EDNS where a server does not understand it', async () => {
    const { resolver } = await scriptedDns((name, _, query) =>
      query.additionals?.length ? 'FORMERR' : found(name),
    );
    expect(await gateFor(resolver).dns.values('old.test', 'A')).toEqual(['127.0.0.9']);
  });

  it('gives up on a silent resolver, and stops when it is cancelled', async () => {
    const { resolver, asked } = await scriptedDns(() => 'silence');
    await expect(gateFor(resolver, { timeoutMs: 100 }).dns.query('a.test', 'A')).rejects.toThrow(
      `The resolver ${resolver} failed. It did not answer`,
    );
    const stop = new AbortController();
    const query = gateFor(resolver, { signal: stop.signal }).dns.query('b.test', 'A');
    await expect.poll(() => asked).toContain('b.test A');
    stop.abort(new Error('Cancelled'));
    await expect(query).rejects.toThrow('Cancelled');
  });

  it('asks another server only when it is in scope', async () => {
    const { resolver, asked } = await scriptedDns(found);
    const server = { host: '127.0.0.1', port: Number(resolver.split(':')[1]) };
    await expect(gateFor(resolver).dns.queryServer(server, 'a.test', 'A')).rejects.toThrow(RefusedError);
    expect(asked).toEqual([]);
    const answer = await gateFor(resolver, {}, [resolver]).dns.queryServer(server, 'a.test', 'A');
    expect(answer).toMatchObject({ offersRecursion: true, records: [{ value: '127.0.0.9' }] });
  });

  it('keeps to --rate', async () => {
    const times: number[] = [];
    const { resolver } = await scriptedDns((name) => {
      times.push(performance.now());
      return found(name);
    });
    const gate = gateFor(resolver, { rates: { rate: 10, connectRate: null, globalRate: null } });
    await Promise.all(Array.from({ length: 11 }, (_, n) => gate.dns.query(`n${n}.test`, 'A')));
    expect(times[10]! - times[0]!).toBeGreaterThan(900);
  });
});
