import { bounded } from '../document.js';
import type { AppComponent } from '../profile.js';
import type { Attributes } from './attributes.js';
import { childrenNamed, type Element } from './binary-xml.js';

const KINDS = new Map<string, AppComponent['kind']>([
  ['activity', 'activity'],
  ['activity-alias', 'activity'],
  ['service', 'service'],
  ['receiver', 'receiver'],
  ['provider', 'provider'],
]);
const PRIVATE_PROVIDERS_SINCE = 17;
const MAX_VALUES_PER_FILTER = 20;

/** The components that other apps can address. */
export function exportedComponents(
  application: Element | undefined,
  { id, targetSdk }: { id: string; targetSdk: number },
  read: Attributes,
): AppComponent[] {
  const components = (application?.children ?? []).flatMap((element): AppComponent[] => {
    const kind = KINDS.get(element.name);
    const exportedBy = kind && exportOf(element, targetSdk, read);
    if (!kind || !exportedBy || read.flag(element, 'android:enabled') === false) return [];

    const name = read.text(element, 'android:name') ?? '';
    const permission =
      read.text(element, 'android:permission') ?? read.text(application, 'android:permission');
    const ways = kind === 'provider' ? ['android:readPermission', 'android:writePermission'] : [];
    const filters = childrenNamed(element, 'intent-filter');
    const named = (tag: string): string[] => some(valuesIn(filters, tag, 'android:name', read));
    return [
      {
        kind,
        name: /^\.|^[^.]*$/.test(name) ? `${id}.${name.replace(/^\./, '')}` : name,
        exportedBy,
        guards: ways.length > 0 ? ways.map((way) => read.text(element, way) ?? permission) : [permission],
        actions: named('action'),
        categories: named('category'),
        links: some(filters.flatMap((filter) => linksOf(filter, read))),
      },
    ];
  });
  return bounded(components, 'exported components');
}

function exportOf(
  element: Element,
  targetSdk: number,
  read: Attributes,
): AppComponent['exportedBy'] | undefined {
  const isExported = read.flag(element, 'android:exported');
  if (isExported !== null) return isExported ? 'attribute' : undefined;
  if (element.name === 'provider') return targetSdk < PRIVATE_PROVIDERS_SINCE ? 'default' : undefined;
  return childrenNamed(element, 'intent-filter').length > 0 ? 'filter' : undefined;
}

function linksOf(filter: Element, read: Attributes): string[] {
  const hosts = some(valuesIn([filter], 'data', 'android:host', read));
  const schemes = some(valuesIn([filter], 'data', 'android:scheme', read));
  return some(
    schemes.flatMap((scheme) => (hosts.length > 0 ? hosts : ['']).map((host) => `${scheme}://${host}`)),
  );
}

function valuesIn(filters: readonly Element[], tag: string, attribute: string, read: Attributes): string[] {
  return filters
    .flatMap((filter) => childrenNamed(filter, tag))
    .flatMap((child) => read.text(child, attribute) ?? []);
}

function some(texts: readonly string[]): string[] {
  return [...new Set(texts)].slice(0, MAX_VALUES_PER_FILTER);
}
