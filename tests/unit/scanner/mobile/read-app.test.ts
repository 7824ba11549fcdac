import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { build, buildBinary } from 'plist';
import { describe, expect, test, vi } from 'vitest';
import { readApp } from '../../../../src/core/scanner/mobile/read-app.js';
import { ParapetError } from '../../../../src/index.js';
import { dexStrings, hermesStrings, ipa, long, saved, zip } from '../../../labs/apps.js';
import { noise } from '../../../labs/fake-credentials.js';

const read = (path: string) => readApp({ name: path, path });

const INFO = { name: 'Payload/Shop.app/Info.plist', content: build({ CFBundleIdentifier: 'test.shop.app' }) };
const MANIFEST = 'AndroidManifest.xml';

describe('a hostile or damaged archive is refused, with the reason', () => {
  const filler = { name: 'a', content: noise(5000) };
  test.each([
    ['text', Buffer.from('<html>Not found</html>'), 'it is no ZIP archive'],
    ['an empty file', Buffer.alloc(0), 'it is no ZIP archive'],
    ['a download that broke off', zip([INFO, filler]).subarray(0, 3000), 'it is cut short'],
    ['another kind of ZIP', zip([filler]), 'it is no APK or IPA'],
    ['a bundle', zip([{ ...filler, name: `base/manifest/${MANIFEST}` }]), 'bundletool'],
    ['a set of splits', zip([{ ...filler, name: 'base.apk' }]), 'Scan the base APK'],
    ['a bomb', zip([INFO, { ...filler, size: 3e9 }]), 'would unpack to more than 64 MiB'],
    [
      'a bomb that hides its size',
      zip([INFO, { name: 'a', content: Buffer.alloc(9e6), size: 9 }]),
      'a is damaged',
    ],
    ['overlapping entries', zip([INFO, { ...filler, aliases: ['b', 'c'] }]), 'its entries overlap'],
    ['a path that climbs', zip([INFO, { ...filler, name: '../../a' }]), 'invalid relative path'],
    ['an absolute path', zip([INFO, { ...filler, name: '/tmp/a' }]), 'absolute path'],
    ['one name twice', zip([INFO, INFO]), 'Info.plist twice'],
    ['a password', zip([{ ...INFO, flags: 1 }]), 'protected by a password'],
    ['a flipped bit', zip([INFO, { ...filler, checksum: 1 }]), 'its checksum is wrong'],
    ['a huge manifest', zip([{ name: MANIFEST, content: Buffer.alloc(5e6) }]), 'larger than 4 MiB'],
    ['a source manifest', zip([{ name: MANIFEST, content: '<manifest/>' }]), 'is plain XML'],
    ['a chunk of no length', zip([{ name: MANIFEST, content: long(0x80003, 16, 0x80001, 0) }]), 'is damaged'],
    ['deep nesting', zip([{ ...INFO, content: `<plist>${'<array>'.repeat(1e5)}` }]), 'nested too deeply'],
    [
      'entities',
      zip([{ ...INFO, content: '<!DOCTYPE p [<!ENTITY a "b">]><plist>&a;</plist>' }]),
      'is damaged',
    ],
    [
      'an id with a path',
      zip([{ ...INFO, content: build({ CFBundleIdentifier: '../a' }) }]),
      'no valid bundle id',
    ],
  ])('%s', async (_, bytes, reason) => {
    const complaints = vi.spyOn(console, 'error');
    const path = saved(bytes);
    const error = await read(path).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ParapetError);
    expect(error.message).toMatch(/^app\.apk cannot be scanned: /);
    expect(error.message).toContain(reason);
    expect(readdirSync(dirname(path))).toEqual(['app.apk']);
    expect(complaints).not.toHaveBeenCalled();
  });

  test('too many entries, by their count alone', async () => {
    const end64 = [
      long(0x06064b50, 44, 0, 0, 0, 0, 200_000, 0, 200_000, 0, 0, 0, 0, 0),
      long(0x07064b50, 0, 0, 0, 1),
    ];
    await expect(read(saved(Buffer.concat([...end64, zip([])])))).rejects.toThrow(
      'list of entries is too long',
    );
  });
});

describe('the search of the files', () => {
  test('finds a credential once, wherever a chunk or a window ends', async () => {
    const keys = Array.from({ length: 5 }, (_, seed) => `ghp_${noise(36, undefined, String(seed))}`);
    const offsets = [65_536, 252_144, 262_144, 494_288, 4_259_840];
    const script = Buffer.alloc(4.5e6, 'var a; ');
    for (const [index, at] of offsets.entries()) script.write(` ${keys[index]} `, at - 20);
    const app = await read(ipa({}, { 'main.jsbundle': script }));
    expect([app.credentials.length, app.searchGap]).toEqual([offsets.length, null]);
  });

  test('tells strings apart in DEX and Hermes bytecode, and pairs them with keys in a property list', async () => {
    const files = {
      'classes.dex': dexStrings(`sk-${noise(48)}`, `https://api.shop.test/${'v'.repeat(45)}`),
      'index.bundle': hermesStrings(
        'length',
        `sk_live_${noise(24)}`,
        'push',
        'https://pay.shop.test/v2',
        'map',
      ),
      'Keys.plist': Buffer.from(buildBinary({ oauth: { client_secret: noise(32) } })),
    };
    const app = await read(ipa({}, files));
    expect(app.credentials.map(({ name }) => name)).toEqual([
      'OpenAI key',
      'Stripe secret key',
      'OAuth client secret',
    ]);
    expect(app.endpoints.map(({ url }) => url)).toEqual([
      `https://api.shop.test/${'v'.repeat(45)}`,
      'https://pay.shop.test/v2',
    ]);
  });

  test('lists no namespace, template, query or secret among the endpoints', async () => {
    const urls = [
      'http://schemas.android.com/apk/res/android',
      'https://%s.shop.test/',
      'https://www',
      'https://api.shop.test/a?k=unknown-format',
      `https://hooks.slack.com/services/T0123ABCD/B0123ABCD/${noise(24)}`,
    ];
    const app = await read(ipa({}, { Shop: urls.join('\0'), LICENSE: 'https://author.test/' }));
    expect(app.endpoints.map(({ url }) => url)).toEqual([
      'https://api.shop.test/a',
      'https://hooks.slack.com/',
    ]);
  });

  test('gives up a file that names one long text again and again, and says so', async () => {
    const bomb = hermesStrings(...Array(4000).fill(''));
    long(250).copy(bomb, 60);
    bomb.fill(long(250 * 2 ** 24), 128);
    const app = await read(ipa({}, { 'a.bundle': Buffer.concat([bomb, Buffer.alloc(250, 'a')]) }));
    expect(app.searchGap).toContain('a.bundle could not be read to its end');
  });
});
