import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseBinaryXml } from '../../../../src/core/scanner/mobile/android/binary-xml.js';
import { Archive } from '../../../../src/core/scanner/mobile/archive.js';
import { readApp } from '../../../../src/core/scanner/mobile/read-app.js';
import { apk, ipa, lacksAapt, saved, zip } from '../../../labs/apps.js';

const read = (path: string) => readApp({ name: path, path });
const entryOf = (path: string, name: string) =>
  Archive.with(path, new AbortController().signal, (archive) => archive.read(name, 1e6));
const MANIFEST = 'AndroidManifest.xml';

describe.skipIf(lacksAapt())('what aapt has compiled', () => {
  test('with one byte changed, here or there, is read or refused, and nothing else', async () => {
    const files = { 'res/values/all.xml': '<resources><bool name="on">true</bool></resources>' };
    const built = apk({ attributes: 'android:debuggable="@bool/on"', files });
    const entries = await Promise.all(
      [MANIFEST, 'resources.arsc'].map(async (name) => ({ name, content: await entryOf(built, name) })),
    );
    const outcomes = new Set();
    for (const { content } of entries) {
      for (let at = 0; at < content.length; at += 13) {
        content[at]! ^= 0xff;
        outcomes.add(
          await read(saved(zip(entries))).then(
            () => 'read',
            (error) => error.name,
          ),
        );
        content[at]! ^= 0xff;
      }
    }
    expect(outcomes).toEqual(new Set(['read', 'ParapetError']));
  });

  test('keeps its meaning when the names of its attributes are obfuscated', async () => {
    const manifest = await entryOf(apk({ attributes: 'android:debuggable="true"' }), MANIFEST);
    manifest.write('xxxxxxxxxx', manifest.indexOf('debuggable', 0, 'utf16le'), 'utf16le');
    expect(parseBinaryXml(manifest).children.at(-1)!.attributes.get('android:debuggable')).toBe(true);
  });

  test('has a gap where a setting lies in a resource that is missing', async () => {
    const files = { 'res/values/all.xml': '<resources><bool name="on">true</bool></resources>' };
    const content = await entryOf(apk({ attributes: 'android:debuggable="@bool/on"', files }), MANIFEST);
    expect((await read(saved(zip([{ name: MANIFEST, content }])))).settingsGap).toContain(
      'android:debuggable',
    );
  });
});

const samples = join(process.env.PARAPET_SAMPLES ?? '/nonexistent', 'mobile');

test.skipIf(!existsSync(samples))('the manifests of real apps', async () => {
  const android = (name: string) =>
    read(saved(zip([{ name: MANIFEST, content: readFileSync(join(samples, name, MANIFEST)) }])));
  expect(await android('helloapp-debug')).toMatchObject({
    id: 'com.example.hello.helloapp.app',
    targetSdk: 19,
    isDebuggable: true,
    allowsBackup: true,
  });
  expect(await android('helloactivity')).toMatchObject({
    isDebuggable: false,
    components: [{ name: 'com.example.android.helloactivity.HelloActivity', exportedBy: 'filter' }],
  });
  expect(await read(ipa(readFileSync(join(samples, 'sellstuff/Info.plist'))))).toMatchObject({
    id: 'com.sellStuff.iphone',
    version: '2.6.1',
    urlSchemes: ['sellStuff', 'fb267453465127'],
    transportKeys: {},
  });
});
