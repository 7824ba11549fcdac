import type { Archive } from '../archive.js';
import { bounded, checkedId, readDocument, shown } from '../document.js';
import type { IosApp, Searched } from '../profile.js';
import { isEncrypted } from './mach-o.js';
import { type Dictionary, dictionaryOf, isSet, listOf, parsePropertyList } from './property-list.js';

const TRANSPORT_KEYS = [
  'NSAllowsArbitraryLoads',
  'NSAllowsArbitraryLoadsInWebContent',
  'NSAllowsArbitraryLoadsForMedia',
  'NSAllowsLocalNetworking',
];
/** Apple has given each exception three names over the years. */
const EXCEPTION_PREFIXES = ['NSException', 'NSThirdPartyException', 'NSTemporaryException'];
const LOAD_COMMAND_BYTES = 256 * 1024;

/** As `Payload/Name.app`. */
export function appFoldersIn(archive: Archive): string[] {
  return archive.names.flatMap((name) => /^Payload\/[^/]+\.app(?=\/Info\.plist$)/.exec(name)?.[0] ?? []);
}

export async function readIpa(
  archive: Archive,
  folder: string,
): Promise<Omit<IosApp, keyof Searched | 'file'> & Pick<Searched, 'searchGap'>> {
  const info = dictionaryOf(await readDocument(archive, `${folder}/Info.plist`, parsePropertyList));
  const id = checkedId(info.CFBundleIdentifier, 'bundle id');
  const transport = dictionaryOf(info.NSAppTransportSecurity);
  const domains = bounded(Object.entries(dictionaryOf(transport.NSExceptionDomains)), 'exception domains');
  const schemes = bounded(listOf(info.CFBundleURLTypes), 'URL types').flatMap((type) =>
    bounded(listOf(dictionaryOf(type).CFBundleURLSchemes), 'URL schemes'),
  );
  const usages = Object.keys(info).flatMap((key) => /^NS(\w{1,80})UsageDescription$/.exec(key)?.[1] ?? []);
  const executable = `${folder}/${textOf(info.CFBundleExecutable)}`;
  const isLocked =
    archive.has(executable) && isEncrypted(await archive.startOf(executable, LOAD_COMMAND_BYTES));

  return {
    platform: 'ios',
    id,
    version: textOf(info.CFBundleShortVersionString) ?? textOf(info.CFBundleVersion),
    folder: shown(folder),
    isDebuggable: await allowsDebugger(archive, `${folder}/embedded.mobileprovision`),
    sharesFiles: isSet(info.UIFileSharingEnabled),
    permissions: bounded(usages, 'permissions'),
    urlSchemes: bounded([...new Set(schemes)], 'URL schemes').flatMap((scheme) => textOf(scheme) ?? []),
    transportKeys: Object.fromEntries(
      TRANSPORT_KEYS.filter((key) => key in transport).map((key) => [key, isSet(transport[key])]),
    ),
    transportDomains: domains.map(([name, rule]) => exceptionOf(name, dictionaryOf(rule))),
    settingsGap: null,
    searchGap: isLocked
      ? 'The App Store has encrypted its code, which was not searched. Scan the build that was submitted'
      : null,
  };
}

function exceptionOf(name: string, rule: Dictionary): IosApp['transportDomains'][number] {
  const valuesOf = (ending: string): unknown[] => EXCEPTION_PREFIXES.map((prefix) => rule[prefix + ending]);
  return {
    name: shown(name),
    allowsHttp: valuesOf('AllowsInsecureHTTPLoads').some(isSet),
    minimumTls: valuesOf('MinimumTLSVersion').map(textOf).find(Boolean) ?? null,
  };
}

/** A profile is signed, and holds its property list as plain XML. */
async function allowsDebugger(archive: Archive, profile: string): Promise<boolean> {
  const allows = (bytes: Buffer): boolean =>
    /<key>get-task-allow<\/key>\s*<true\s*\/>/.test(bytes.toString('latin1'));
  return archive.has(profile) && readDocument(archive, profile, allows);
}

function textOf(value: unknown): string | null {
  return typeof value === 'string' ? shown(value) : null;
}
