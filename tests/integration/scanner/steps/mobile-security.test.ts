import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'plist';
import { beforeAll, describe, expect, test } from 'vitest';
import { cancelScan } from '../../../../src/core/results/scans/lifecycle.js';
import { resumeScan } from '../../../../src/core/results/scans/reopen.js';
import { submitScan } from '../../../../src/core/results/scans/submit.js';
import { readApp } from '../../../../src/core/scanner/mobile/read-app.js';
import { type Report, type ScanRequest, scan, wasSeen } from '../../../../src/index.js';
import { apk, dexStrings, ipa, lacksAapt, long, saved } from '../../../labs/apps.js';
import { noise } from '../../../labs/fake-credentials.js';
import { type MockResponse, redirect, site, typed } from '../../../labs/servers.js';
import { Cli } from '../../../support/cli.js';
import { engagement } from '../../../support/engagement.js';
import { scratchFolder } from '../../../support/resources.js';
import { testServer } from '../../../support/server.js';

const KEY = `sk_live_${noise(24)}`;
const CLIENT_SECRET = noise(32);

async function appEngagement() {
  const work = await engagement();
  const submit = async (path: string, rest: Partial<ScanRequest> = {}) =>
    submitScan(work.store, { targets: [], apps: [await readApp({ name: path, path })], ...rest });
  return {
    ...work,
    submit,
    scanApp: async (path: string, rest?: Partial<ScanRequest>) => work.run(await submit(path, rest)),
  };
}

let shared: Awaited<ReturnType<typeof appEngagement>>;
beforeAll(async () => {
  shared = await appEngagement();
});

function outline({ findings }: Report): string[] {
  return findings
    .filter(wasSeen)
    .map(({ check, severity, parameter }) =>
      [check, severity, parameter?.replace(/:.*/, '')].join(' ').trim(),
    )
    .sort();
}

const flawsOf = async (path: string) => outline(await shared.scanApp(path, { ephemeral: true }));
const filter = (action: string, more = '') =>
  `<intent-filter><action android:name="${action}"/>${more}</intent-filter>`;

describe.skipIf(lacksAapt())('an APK', () => {
  const careless = () =>
    apk({
      attributes: 'android:debuggable="@bool/debug" android:usesCleartextTraffic="true"',
      declarations: ['INTERNET', 'READ_SMS']
        .map((name) => `<uses-permission android:name="android.permission.${name}"/>`)
        .join(''),
      components: '<provider android:name=".Notes" android:authorities="notes" android:exported="true"/>',
      files: {
        'res/values/all.xml': `<resources><bool name="debug">true</bool><string name="client_secret">${CLIENT_SECRET}</string></resources>`,
        'raw/classes.dex': dexStrings(KEY),
        'raw/META-INF/CERT.RSA': '\x55\x04\x03\x0c\rAndroid Debug',
      },
    });

  test('shows its flaws, each with a command that works, and none of its secrets', async () => {
    const [path, home] = [careless(), scratchFolder()];
    const report = await scan(path, { home });
    expect(report.scan).toMatchObject({
      status: 'completed',
      targets: ['android:test.shop.app'],
      requests: 0,
    });
    expect(report.scan.steps.map(({ id }) => id)).toEqual(['mobile_security', 'ai']);
    expect(outline(report)).toEqual([
      'android-backup-allowed low',
      'android-cleartext-traffic medium',
      'android-debug-certificate medium',
      'android-exported-component medium provider .Notes',
      'app-debuggable high',
      'app-embedded-credential critical Stripe secret key',
      'app-embedded-credential high OAuth client secret',
      'app-sensitive-permissions info',
    ]);
    const commands = report.findings
      .map(({ evidence }) => evidence.command!)
      .filter((line) => !/^apksigner/.test(line));
    const shown = commands.map((line) => execFileSync('sh', ['-c', line], { cwd: dirname(path) }));
    const stored = readdirSync(home).map((name) => readFileSync(join(home, name), 'latin1'));
    for (const secret of [KEY, CLIENT_SECRET])
      expect([JSON.stringify(report), shown, stored].join()).not.toContain(secret);
  });

  test('is fixed by its next build, and neither by another app nor by a retest', async () => {
    const work = await appEngagement();
    const { findings } = await work.scanApp(careless());
    const retested = await work.retest(findings);
    expect(new Set(retested.map(({ retest }) => retest!.verdict))).toEqual(new Set(['cannot_tell']));
    expect(retested[0]!.retest!.reason).toContain('Scan the new APK or IPA');
    expect((await work.scanApp(apk({ id: 'test.shop.app2' }))).findings).toEqual([]);
    expect((await work.scanApp(ipa())).findings).toEqual([]);

    const next = await work.scanApp(apk({ files: { 'raw/classes2.dex': dexStrings(KEY) } }));
    const [kept, gone] = [next.findings.filter(wasSeen), next.findings.filter((one) => !wasSeen(one))];
    expect(kept).toMatchObject([{ change: 'unchanged', location: 'android:test.shop.app/classes2.dex' }]);
    expect(gone.map(({ status }) => status)).toEqual(Array(findings.length - 1).fill('resolved'));
  });

  const config = (xml: string, attributes = '') => ({
    attributes: `android:allowBackup="false" android:networkSecurityConfig="@xml/net" ${attributes}`,
    files: { 'res/xml/net.xml': `<network-security-config>${xml}</network-security-config>` },
  });
  const USER = '<trust-anchors><certificates src="user"/></trust-anchors>';
  const open = (inner: string) => `<domain-config cleartextTrafficPermitted="true">${inner}</domain-config>`;

  test.each([
    ['a current target', {}, []],
    ['an old target', { targetSdk: 27 }, ['android-cleartext-traffic medium']],
    ['an older one', { targetSdk: 23 }, ['android-cleartext-traffic medium', 'android-user-authorities low']],
    ['an old target with no network', { targetSdk: 23, declarations: '' }, []],
    ['a config that overrules the attribute', config('', 'android:usesCleartextTraffic="true"'), []],
    [
      'a config that forbids it',
      { ...config('<base-config cleartextTrafficPermitted="false"/>'), targetSdk: 27 },
      [],
    ],
    [
      'a lax base',
      config(`<base-config cleartextTrafficPermitted="true">${USER}</base-config>`),
      ['android-cleartext-traffic medium', 'android-user-authorities low'],
    ],
    [
      'what is for developers',
      config(`${open('<domain>10.0.2.2</domain>')}<debug-overrides>${USER}</debug-overrides>`),
      [],
    ],
    [
      'a domain that inherits',
      config(open('<domain>localhost</domain><domain-config><domain>cdn.shop.test</domain></domain-config>')),
      ['android-cleartext-traffic low'],
    ],
  ])('and its traffic: %s', async (_, source, flaws) => {
    expect(await flawsOf(apk(source))).toEqual(flaws);
  });

  test('has open only the components that any app can reach', async () => {
    const declarations = `<permission android:name="p.Own" android:protectionLevel="signature"/><permission android:name="p.Any"/>`;
    const components = `
      <activity android:name=".Main">${filter('android.intent.action.MAIN', '<category android:name="android.intent.category.LAUNCHER"/>')}</activity>
      <activity android:name=".Inner"/>
      <activity android:name=".Shut" android:exported="false">${filter('p.GO')}</activity>
      <activity android:name=".Off" android:exported="true" android:enabled="false"/>
      <activity-alias android:name="Admin" android:targetActivity=".Inner">${filter('p.GO')}</activity-alias>
      <service android:name=".Job" android:exported="true" android:permission="android.permission.BIND_JOB_SERVICE"/>
      <service android:name=".Own" android:exported="true" android:permission="p.Own"/>
      <service android:name=".Weak" android:exported="true" android:permission="p.Any"/>
      <receiver android:name=".Boot">${filter('android.intent.action.BOOT_COMPLETED')}</receiver>
      <provider android:name=".Old" android:authorities="a" android:readPermission="p.Own"/>`;
    const open = async (targetSdk: number) =>
      (await flawsOf(apk({ id: 'a.b', declarations, components, targetSdk }))).map((line) =>
        line.replace(/^\S+ /, ''),
      );
    const always = ['info receiver .Boot', 'low activity .Admin', 'medium service .Weak'];
    expect(await open(17)).toEqual(always);
    expect(await open(16)).toEqual([...always, 'medium provider .Old'].sort());
  });
});

describe('an IPA', () => {
  const transport = (NSAppTransportSecurity: object) => ipa({ NSAppTransportSecurity });
  const profile = (value: string) => `\x30\x82<key>get-task-allow</key>\n\t<${value}/>`;

  test('shows its flaws, from an XML list as from a binary one', async () => {
    const info = {
      CFBundleIdentifier: 'test.shop.app',
      UIFileSharingEnabled: 'YES',
      NSCameraUsageDescription: 'To scan codes',
      CFBundleURLTypes: [{ CFBundleURLSchemes: ['shop'] }],
      NSAppTransportSecurity: { NSAllowsArbitraryLoads: true },
    };
    for (const list of [info, build(info)]) {
      expect(
        await flawsOf(ipa(list, { Shop: `\0${KEY}\0`, 'embedded.mobileprovision': profile('true') })),
      ).toEqual([
        'app-debuggable medium',
        'app-embedded-credential critical Stripe secret key',
        'app-sensitive-permissions info',
        'ios-file-sharing low',
        'ios-transport-exception medium NSAllowsArbitraryLoads',
        'ios-url-schemes info',
      ]);
    }
    expect(await flawsOf(ipa({}, { 'embedded.mobileprovision': profile('false') }))).toEqual([]);
  });

  test('has the transport exceptions that iOS obeys', async () => {
    const [http, tls] = [
      { NSExceptionAllowsInsecureHTTPLoads: true },
      { NSThirdPartyExceptionMinimumTLSVersion: 'TLSv1.0' },
    ];
    const local = {
      NSAllowsArbitraryLoads: true,
      NSAllowsLocalNetworking: true,
      NSExceptionDomains: { localhost: http },
    };
    expect(await flawsOf(transport(local))).toEqual([]);
    const lax = {
      NSAllowsArbitraryLoadsInWebContent: true,
      NSExceptionDomains: { 'a.test': http, 'b.test': tls },
    };
    expect((await flawsOf(transport(lax))).map((line) => line.split(' ')[2])).toEqual([
      'AllowsInsecureHTTPLoads',
      'MinimumTLSVersion',
      'NSAllowsArbitraryLoadsInWebContent',
    ]);
  });

  test("whose code is encrypted is scanned in part, and closes no credential's finding", async () => {
    const work = await appEngagement();
    await work.scanApp(ipa({ UIFileSharingEnabled: true }, { Shop: KEY }));
    const report = await work.scanApp(
      ipa({}, { Shop: long(0xfeedfacf, 0, 0, 2, 1, 24, 0, 0, 0x2c, 24, 0, 0, 1, 0) }),
    );
    expect(report.scan).toMatchObject({
      status: 'partial_success',
      reason: expect.stringContaining('encrypted'),
    });
    expect(Object.fromEntries(report.findings.map(({ check, change }) => [check, change]))).toEqual({
      'app-embedded-credential': 'not_retested',
      'ios-file-sharing': 'resolved',
    });
  });

  test('is resumed without its file', async () => {
    const path = ipa({ CFBundleIdentifier: 'test.resumed', UIFileSharingEnabled: true });
    const id = await shared.submit(path);
    await cancelScan(shared.db, id);
    rmSync(path);
    await resumeScan(shared.store, id);
    expect(outline(await shared.run(id))).toEqual(['ios-file-sharing low']);
  });

  test('has its endpoints listed, and contacted only in scope', async () => {
    const [own, other] = [await site({ '*': 'Hello' }), await site({})];
    const path = ipa(
      {},
      { Shop: [`${own.origin}/v1/items`, `${own.origin}/logout`, `${other.origin}/track`].join('\0') },
    );
    const alone = await shared.scanApp(path);
    expect(alone.refused).toHaveLength(3);
    expect(alone.refused[0]).toMatchObject({
      found_on: 'ios:test.shop.app/Payload/Shop.app/Shop',
      reason: 'Out of scope',
    });
    expect(own.connections).toBe(0);

    await shared.scanApp(path, {
      scope: [own.origin],
      steps: ['mobile_security', 'web_crawl'],
      browser: false,
    });
    expect([own.paths(), other.connections]).toEqual([['/v1/items'], 0]);
  });
});

describe("a site's app-link files", () => {
  const [ANDROID, APPLE] = ['/.well-known/assetlinks.json', '/.well-known/apple-app-site-association'];
  const statement = (package_name: string, print = Array(32).fill('AB').join(':')) => ({
    relation: ['delegate_permission/common.handle_all_urls'],
    target: { namespace: 'android_app', package_name, sha256_cert_fingerprints: [print] },
  });
  const json = (value: unknown) => typed('application/json', JSON.stringify(value));
  const association = (appID: string) => json({ applinks: { details: [{ appID, paths: ['*'] }] } });
  const scanSite = async (pages: Record<string, MockResponse>) =>
    shared.scan((await site(pages)).origin, ['mobile_security']);

  test('are judged, and retested', async () => {
    const pages = {
      [ANDROID]: json([statement('test.shop.app'), statement('test.shop.app.debug')]),
      [APPLE]: association('test.shop.app'),
    };
    const report = await scanSite(pages);
    expect(outline(report)).toEqual([
      'app-links-broken low',
      'app-links-development-app low test.shop.app.debug',
      'app-links-published info',
      'app-links-published info',
    ]);
    const flaws = report.findings.filter(({ severity }) => severity === 'low');
    expect(await shared.verdicts(flaws)).toEqual(['still_there', 'still_there']);
    Object.assign(pages, {
      [ANDROID]: json([statement('test.shop.app')]),
      [APPLE]: association('ABCDE12345.test.shop.app'),
    });
    expect(await shared.verdicts(flaws)).toEqual(['fixed', 'fixed']);
  });

  test.each([
    ['no valid SHA-256', { [ANDROID]: json([statement('a.b', 'AB:CD')]) }],
    ['not valid JSON', { [ANDROID]: typed('application/json', '[{"namespace": "android_app",}]') }],
    ['served as text/plain', { [ANDROID]: typed('text/plain', JSON.stringify([statement('a.b')])) }],
    ['behind a redirect', { [APPLE]: redirect(`${APPLE}/`), [`${APPLE}/`]: association('ABCDE12345.a.b') }],
  ])('are broken when %s', async (fault, pages) => {
    const { findings } = await scanSite(pages);
    expect(findings.find(({ check }) => check === 'app-links-broken')!.evidence.summary).toContain(fault);
  });

  test('are not seen in a page for every path, and are a gap when the server is down', async () => {
    for (const response of ['<h1>Shop</h1>', json({ error: 'unknown' }), redirect('/login')]) {
      const { scan, findings } = await scanSite({ '*': response });
      expect([scan.status, scan.steps[0]!.status, findings]).toEqual(['completed', 'skipped', []]);
    }
    expect((await scanSite({ '*': { status: 503 } })).scan.status).toBe('failed');
  });
});

test('the command line reads an app, or sends it to a server that opens no path', async () => {
  const [cli, server] = [new Cli(), await testServer()];
  const path = join(cli.cwd, 'My Shop, 2.ipa');
  copyFileSync(ipa({ UIFileSharingEnabled: true }), path);
  const [user, otherUser] = [await server.user({ tier: 'Enterprise' }), await server.user()];
  const remote = { env: { PARAPET_SERVER: server.url, PARAPET_TOKEN: user.accessToken } };
  const reports = await Promise.all([cli.scan(['My Shop, 2.ipa']), cli.scan([path], remote)]);
  expect(reports.map(outline)).toEqual([['ios-file-sharing low'], ['ios-file-sharing low']]);
  expect(readdirSync(join(server.home, 'spool'))).toEqual([]);

  const upload = (client: typeof user, file: string) => {
    const bytes = (async function* () {
      yield readFileSync(file);
    })();
    return client.call('uploadApp', {}, { files: [{ name: path, bytes }] });
  };
  await expect(user.call('startScan', { target: 'app.apk' })).rejects.toThrow('Upload it');
  await expect(user.call('startScan', { targets: [path] })).rejects.toThrow('Upload it');
  await expect(user.call('startScan', { apps: [] } as any)).rejects.toThrow('apps');
  await expect(upload(user, saved('not an app'))).rejects.toThrow('it is no ZIP archive');
  await expect(upload(otherUser, path)).rejects.toThrow('Enterprise');
  const uploads = [(await upload(user, path)).path];
  await expect(otherUser.call('startScan', { uploads })).rejects.toThrow('There is no upload');
  await expect(user.call('startScan', { uploads, steps: ['web_crawl'] })).rejects.toThrow('was not chosen');
  expect(await user.call('previewScan', { uploads, modules: [] })).toMatchObject({
    targets: ['ios:test.shop.app'],
  });
});
