import type { Archive } from '../archive.js';
import { bounded, checkedId, readDocument } from '../document.js';
import { APP_LIMITS, BadApp } from '../limits.js';
import type { AndroidApp, NetworkConfig, Searched } from '../profile.js';
import { Attributes } from './attributes.js';
import { childrenNamed, type Element, parseBinaryXml } from './binary-xml.js';
import type { ResourceValue } from './chunks.js';
import { exportedComponents } from './components.js';
import { MANIFEST, RESOURCE_TABLE } from './entries.js';
import { networkConfigOf } from './network-config.js';
import { Resources } from './resources.js';
import { hasDebugCertificate } from './signature.js';

/** What Android makes of a preview's code name. */
const PREVIEW_SDK = 10_000;
/** The lowest level that another developer's app cannot get. Below it are `normal` and `dangerous`. */
const SIGNATURE_LEVEL = 2;
const BACKUP_RULES = ['android:fullBackupContent', 'android:dataExtractionRules', 'android:backupAgent'];

export async function readApk(archive: Archive): Promise<Omit<AndroidApp, keyof Searched | 'file'>> {
  const manifest = await readDocument(archive, MANIFEST, parseBinaryXml);
  const id = checkedId(manifest.name === 'manifest' && manifest.attributes.get('package'), 'package name');
  // A split has the app's id, so its lack of findings would be taken for a fix of all the app's flaws.
  if (manifest.attributes.get('split')) throw new BadApp('it is a split of an app. Scan the base APK');

  const read = new Attributes(
    archive.has(RESOURCE_TABLE)
      ? await readDocument(archive, RESOURCE_TABLE, (bytes) => new Resources(bytes), APP_LIMITS.tableBytes)
      : undefined,
  );
  const [application] = childrenNamed(manifest, 'application');
  const [sdk] = childrenNamed(manifest, 'uses-sdk');
  const targetSdk = levelOf(
    read.value(sdk, 'android:targetSdkVersion') ?? read.value(sdk, 'android:minSdkVersion'),
  );
  const namesOf = (elements: Element[]): string[] => [
    ...new Set(
      bounded(elements, 'permissions').flatMap((element) => read.text(element, 'android:name') ?? []),
    ),
  ];
  const isOpen = (permission: Element): boolean =>
    (Number(read.value(permission, 'android:protectionLevel') ?? 0) & 0xf) < SIGNATURE_LEVEL;

  const settings = {
    platform: 'android',
    id,
    version: read.text(manifest, 'android:versionName'),
    targetSdk,
    isDebuggable: read.flag(application, 'android:debuggable') ?? false,
    hasDebugCertificate: await hasDebugCertificate(archive),
    allowsBackup: read.flag(application, 'android:allowBackup'),
    hasBackupRules: BACKUP_RULES.some((name) => (application?.attributes.get(name) ?? true) !== true),
    usesCleartext: read.flag(application, 'android:usesCleartextTraffic'),
    networkConfig: await readNetworkConfig(archive, application, read),
    permissions: namesOf(manifest.children.filter(({ name }) => name.startsWith('uses-permission'))),
    openPermissions: namesOf(childrenNamed(manifest, 'permission').filter(isOpen)),
    components: exportedComponents(application, { id, targetSdk }, read),
  } as const;
  // An unresolved name or label affects no check.
  const unknown = [...read.unresolved].filter((name) => !/:(?:versionName|scheme|host)$/.test(name));
  const gap = `The value of ${unknown.join(', ')} lies in a resource that the file does not hold`;
  return { ...settings, settingsGap: unknown.length > 0 ? gap : null };
}

function levelOf(value: ResourceValue): number {
  if (value === undefined) return 1;
  return /^\d{1,9}$/.test(String(value)) ? Number(value) : PREVIEW_SDK;
}

async function readNetworkConfig(
  archive: Archive,
  application: Element | undefined,
  read: Attributes,
): Promise<NetworkConfig | null> {
  const file = read.value(application, 'android:networkSecurityConfig');
  if (typeof file !== 'string') return null;
  return networkConfigOf(await readDocument(archive, file, parseBinaryXml), file, read);
}
