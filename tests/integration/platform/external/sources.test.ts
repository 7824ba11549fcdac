import { describe, expect, it } from 'vitest';
import { isPrivateName } from '../../../../src/core/platform/external/private-names.js';
import {
  OFFLINE,
  openSource,
  PRIVATE_SUBJECT,
  SourceClient,
} from '../../../../src/core/platform/external/sources.js';
import { dnsLab } from '../../../labs/dns.js';
import { scriptedDns } from '../../../labs/name-servers.js';

// Opening a source only decides. Nothing here is sent to one.
const { resolver } = await dnsLab(
  (name) => ({ 'intranet.acme.com': '10.0.0.5', 'acme.com': '93.184.1.1' })[name],
);
const MOCK_SOURCE = { sources: { crtsh: 'http://127.0.0.1:1' } };

function open(subject: string, changes = {}) {
  const plan = {
    sources: {},
    isOffline: false,
    isPractice: false,
    allowRestricted: [],
    resolver,
    ...changes,
  };
  return openSource('crtsh', subject, { plan, signal: new AbortController().signal });
}

describe('public sources', () => {
  it('knows private names and addresses', () => {
    const names = 'localhost db nas.local a.internal a.corp a.lan a.home.arpa a.test www.example.com co.uk';
    const addresses = '10.1.2.3 127.0.0.1 169.254.1.1 192.0.2.1 100.64.0.1 fd00::1 2001:db8::1';
    expect(`${names} ${addresses}`.split(' ').filter((name) => !isPrivateName(name))).toEqual([]);
    expect(['acme.com', 'a.acme.co.uk', 'acme.github.io', '93.184.1.1'].filter(isPrivateName)).toEqual([]);
  });

  it('keeps private names back, also from a mock, and those with private addresses only', async () => {
    for (const subject of ['app.internal', '10.0.0.5', 'intranet.acme.com']) {
      expect(await open(subject)).toEqual({ skipped: PRIVATE_SUBJECT });
      expect(await open(subject, MOCK_SOURCE)).toEqual({ skipped: PRIVATE_SUBJECT });
    }
    expect(await open('acme.com')).toBeInstanceOf(SourceClient);
    expect(await open('no-address.acme.com')).toBeInstanceOf(SourceClient);
  });

  it('sends nothing when it cannot tell whether a name is private', async () => {
    const failing = await scriptedDns(() => 'SERVFAIL');
    await expect(open('acme.com', { resolver: failing.resolver })).rejects.toThrow('could not be looked up');
  });

  it('lets test names go to a mock on loopback alone', async () => {
    expect(await open('shop.test', MOCK_SOURCE)).toBeInstanceOf(SourceClient);
    expect(await open('shop.test')).toEqual({ skipped: PRIVATE_SUBJECT });
    expect(await open('shop.test', { sources: { crtsh: 'https://mirror.acme.com' } })).toEqual({
      skipped: PRIVATE_SUBJECT,
    });
  });

  it('asks only a private mirror with --offline', async () => {
    expect(await open('acme.com', { isOffline: true })).toEqual({ skipped: OFFLINE });
    expect(await open('acme.com', { isOffline: true, ...MOCK_SOURCE })).toBeInstanceOf(SourceClient);
  });
});
