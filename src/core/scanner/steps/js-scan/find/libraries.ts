import { detach } from '../../../../shared/support/text.js';
import { constantOf } from '../syntax/fold.js';
import { keyOf, type Node, nameOf, startOf, stringOf } from '../syntax/nodes.js';
import type { Tree } from '../syntax/tree.js';

const MAX_LIBRARIES = 200;
const VERSION = String.raw`\d{1,4}\.\d{1,3}\.\d{1,3}(?:-(?:alpha|beta|rc|pre)[\w.]{0,10})?`;
const WHOLE_VERSION = new RegExp(`^${VERSION}$`);

export interface Library {
  /** As its package is called, where that is known. */
  name: string;
  version: string;
  /** The text that says so. */
  proof: string;
  at: number;
}

/** Package names, by the title in a banner, in lower case and without `.js`. */
const PACKAGES = new Map([
  ...`jquery bootstrap lodash underscore backbone moment handlebars vue react axios dompurify knockout marked d3
  leaflet select2 swiper tinymce mustache dojo ember sizzle`
    .split(/\s+/)
    .map((name): [string, string] => [name, name]),
  ['jquery javascript library', 'jquery'],
  ['jquery ui', 'jquery-ui'],
  ['jquery migrate', 'jquery-migrate'],
  ['jquery mobile', 'jquery-mobile'],
  ['jquery cookie plugin', 'jquery.cookie'],
  ['jquery validation plugin', 'jquery-validation'],
  ['sizzle css selector engine', 'sizzle'],
  ['knockout javascript library', 'knockout'],
  ['angularjs', 'angular'],
  ['angular', '@angular/core'],
  ['chart', 'chart.js'],
  ['highlight', 'highlight.js'],
]);

// A title at the start of a comment's line, its version, and then no more of a sentence.
const BANNER = new RegExp(
  String.raw`(?<opening>/\*[*!]{0,2}|//!?|\n[ \t]{0,8}\*?)[ \t]{0,8}(?<tag>@(?:license|preserve) {1,4})?` +
    String.raw`(?<title>[A-Za-z@][\w./@-]{0,40}(?: [A-Za-z][\w.-]{0,20}){0,3}?)` +
    String.raw`(?<joint>(?: -)? v?|\r?\n(?://!| \*) @?version ?:? v?)(?<version>${VERSION})` +
    String.raw`(?= {0,3}(?:[\r\n|(©]|\*/|$)| - | Copyright| https?:| jquery\.)`,
  'g',
);

/** Libraries by their banners, in a script or in the licence file that a bundler moved them to. */
export function findBanners(text: string): Library[] {
  const libraries: Library[] = [];
  for (const { 0: proof, groups = {}, index } of text.matchAll(BANNER)) {
    const { opening = '', tag, title = '', joint = '', version = '' } = groups;
    const lowered = title.toLowerCase();
    const before = text.slice(Math.max(0, index - 5), index).trimEnd();
    const startsBanner = opening.includes('!') || tag !== undefined || before.endsWith('/*!');
    const known = PACKAGES.get(lowered.replace(/\.js$/, ''));
    // A bare line may be code, or an item in a list of what a plugin requires.
    const startsComment = startsBanner || opening.startsWith('/') || /\/\*\*?$/.test(before);
    const isListed = known !== undefined && (startsComment || (opening.endsWith('*') && joint.endsWith('v')));
    const isOwnBanner =
      startsBanner && !/\b(?:version|requires?|needs|for|since|copyright|license)\b/.test(lowered);
    // Each widget of jQuery UI has a banner of its own.
    if ((!isListed && !isOwnBanner) || lowered.startsWith('jquery ui ')) continue;
    const name = detach(known ?? lowered);
    libraries.push({ name, version: detach(version), proof: detach(proof.trim()), at: index + 1 });
    if (libraries.length >= MAX_LIBRARIES) break;
  }
  return libraries;
}

/** A version belongs to a library only on an object that also has these members, which are the library's own. */
const SHAPES: readonly { name: string; key: string; beside: readonly string[] }[] = [
  { name: 'jquery', key: 'jquery', beside: ['constructor', 'toArray'] },
  { name: 'jquery-migrate', key: 'migrateVersion', beside: ['migrateWarnings'] },
  { name: 'moment', key: 'version', beside: ['isMoment', 'duration'] },
  { name: 'lodash', key: 'VERSION', beside: ['flattenDeep', 'cloneDeep'] },
  { name: 'underscore', key: 'VERSION', beside: ['mapObject', 'pluck'] },
  { name: 'backbone', key: 'VERSION', beside: ['emulateHTTP', 'emulateJSON'] },
  { name: 'axios', key: 'VERSION', beside: ['CancelToken', 'isAxiosError'] },
  { name: 'dompurify', key: 'version', beside: ['sanitize', 'addHook'] },
  { name: 'react', key: 'version', beside: ['createElement', 'isValidElement', 'Profiler'] },
  { name: 'vue', key: 'version', beside: ['_uid', '_component', '_container'] },
  { name: 'angular', key: 'full', beside: ['major', 'dot', 'codeName'] },
  { name: 'core-js', key: 'version', beside: ['mode', 'copyright'] },
];
/** Plugins borrow the `ui` namespace, so only these widgets speak for jQuery UI. */
const JQUERY_UI_WIDGET = /^ui\.(?:mouse|dialog|menu|tabs|accordion|autocomplete|tooltip)$/;
const VERSION_KEYS = new Set(SHAPES.map(({ key }) => key));

/** Libraries by the version that they give themselves, which outlives the banner in a minified bundle. */
export function findVersions(tree: Tree, offset: number): Library[] {
  const libraries: Library[] = [];
  const consider = (
    key: string,
    value: Node,
    members: ReadonlyMap<unknown, unknown>,
    named?: string,
  ): void => {
    const shape = SHAPES.find((one) => one.key === key && one.beside.every((member) => members.has(member)));
    const name = named ?? shape?.name;
    // A custom build of jQuery lists what it leaves out after the version.
    const version = name && constantOf(value, tree)?.split(' ')[0];
    if (!name || !version || !WHOLE_VERSION.test(version)) return;
    const proof = `${key}: "${version}"${shape ? ` (beside ${shape.beside.join(', ')})` : ''}`;
    libraries.push({ name, version: detach(version), proof: detach(proof), at: offset + startOf(value) });
  };

  for (const { left, right } of tree.assignments) {
    if (left.type !== 'MemberExpression' || !VERSION_KEYS.has(nameOf(left))) continue;
    const members = left.object.type === 'Identifier' ? tree.variableOf(left.object)?.members : undefined;
    if (members) consider(nameOf(left), right, members);
  }
  for (const { callee, arguments: given } of tree.calls) {
    const isWidget = nameOf(callee) === 'widget' && JQUERY_UI_WIDGET.test(stringOf(given[0]) ?? '');
    const members = isWidget ? tree.propertiesOf(given.at(-1)) : undefined;
    const version = members?.get('version');
    if (members && version) consider('version', version, members, 'jquery-ui');
  }
  for (const object of tree.objects) {
    for (const part of object.properties) {
      if (part.type !== 'Property' || !VERSION_KEYS.has(keyOf(part) ?? '')) continue;
      const members = tree.propertiesOf(object) ?? new Map<string, Node>();
      const isReactDom = stringOf(members.get('rendererPackageName')) === 'react-dom';
      consider(keyOf(part) ?? '', part.value, members, isReactDom ? 'react-dom' : undefined);
    }
  }
  return libraries.slice(0, MAX_LIBRARIES);
}
