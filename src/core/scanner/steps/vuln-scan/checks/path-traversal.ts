import { posix } from 'node:path';
import { isMadeUp } from '../../../web/pages/marker.js';
import type { InputCheck, Probe, Proof } from '../../../web/probing/probe.js';
import { isAlike } from '../../../web/probing/words.js';
import {
  type InsertionPoint,
  insertionPointsOf,
  markerOfRead,
} from '../../../web/requests/insertion-points.js';
import { isWrite } from '../../../web/requests/request-template.js';
import {
  type KnownFile,
  manifestsFor,
  PASSWD,
  proveFile,
  publicFilesOf,
  runsOnJava,
  WEB_XML,
  WIN_INI,
} from './known-files.js';
import { quotesHaveEffect } from './quotes.js';

const DEPTH = 12;
/** An application's files are reached only from the right depth, so each is tried. */
const LEVELS_OF_AN_APPLICATION = [1, 2, 3];
const LEVELS_OF_A_SERVLET = [0, 1, 2, 3, 4];
const NAMES_A_FILE = /file|path|page|doc|dir|folder|template|include|lang|img|image|view|load|name|src/i;
const HAS_EXTENSION = /\.[a-z]{2,4}$/i;

type Spelling = (path: string) => string;

function up(levels: number, start = '', step = '../'): Spelling {
  return (path) => start + step.repeat(levels) + path;
}

export const pathTraversal: InputCheck = {
  id: 'path-traversal',
  title: 'Path traversal',
  description:
    "This input names a file, and can leave its folder, so an attacker can read the server's files.",
  severity: 'high',
  cwe: [22],
  isFixedByRefusal: true,
  suits: seemsAFile,
  // Quotes change nothing where no file was named to begin with.
  showsPromise: async (input, probe) => input.value === '' || quotesHaveEffect(input, probe),
  // The ordinary value may name a file that does not exist.
  triesFailingRequest: (input) => input.in !== 'path' && !/^\d*$/.test(input.value) && seemsAFile(input),
  triesRejectingInput: seemsAFile,
  remediation:
    'Map the input to a fixed list of files, or resolve the path and refuse it unless it lies in the folder meant.',
  topics: ['application'],
  fix: {
    action: 'Confine file names to their folder',
    advice: {
      express: 'use res.sendFile(name, { root: folder }), which refuses paths that leave the folder.',
      node: 'take path.resolve(folder, name), and refuse it unless it starts with folder + path.sep.',
      php: 'take realpath(), and refuse it unless it starts with the folder and a slash. Never include a path from input.',
      flask: 'use send_from_directory(folder, name).',
      python: 'take (folder / name).resolve(), and refuse it unless is_relative_to(folder).',
      java: 'take folder.resolve(name).normalize(), and refuse it unless startsWith(folder).',
      aspnet:
        'take Path.GetFullPath(Path.Combine(folder, name)), and refuse it unless it starts with the folder and a separator.',
      ruby: 'take File.expand_path(name, folder), and refuse it unless it starts with the folder and a slash.',
      go: 'open the file through os.OpenRoot(folder), or refuse the name unless filepath.IsLocal(name).',
    },
  },
  imported: { title: [/^(?:file )?(?:path|directory) traversal\b/i], rank: 11, cwe: [22, 23] },

  async run(input, probe) {
    const proof =
      (await bySystemFile(input, probe)) ??
      (await byServletDescriptor(input, probe)) ??
      (await byNeighbour(input, probe));
    return proof && probe.found(proof);
  },
};

async function bySystemFile(input: InsertionPoint, probe: Probe): Promise<Proof | undefined> {
  for (const [file, spell] of systemPathsFor(input, probe)) {
    const proof = await proveFile(file, spell, probe);
    if (proof) return proof;
  }
  return undefined;
}

/** Every input gets the plain path. The other spellings are for those that may name a file. */
function systemPathsFor(input: InsertionPoint, probe: Probe): [KnownFile, Spelling][] {
  const { value } = input;
  const plain: [KnownFile, Spelling] = [PASSWD, up(DEPTH)];
  if (!mayBeAFile(input, probe) || (probe.isRejecting && input.in === 'path')) return [plain];

  const folder = value.slice(0, value.lastIndexOf('/') + 1);
  const asUrl: Spelling = (path) => `file:///${path}`;
  const spellings = [
    ...(seemsAFile(input) ? [up(0, '/'), up(DEPTH, '', '....//'), up(DEPTH, '', '..%2f')] : []),
    ...(folder ? [up(DEPTH, folder)] : []),
    // For a value that is put straight after a folder's name.
    ...(folder === '/' || probe.takesShortcuts ? [] : [up(DEPTH, '/')]),
    ...(value.startsWith('file:') || !probe.takesShortcuts ? [asUrl] : []),
  ];
  const onWindows: [KnownFile, Spelling][] = seemsAFile(input) ? [[WIN_INI, up(DEPTH, '', '..\\')]] : [];
  return [plain, ...spellings.map((spell): [KnownFile, Spelling] => [PASSWD, spell]), ...onWindows];
}

/** A servlet's resources end at the application's root, where no system file lies. */
async function byServletDescriptor(input: InsertionPoint, probe: Probe): Promise<Proof | undefined> {
  for (const spell of await servletPathsFor(input, probe)) {
    // What ignores a query is no file name: that is an unvalidated forward.
    const proof = await proveFile(WEB_XML, spell, probe, [`${spell(WEB_XML.path)}?`]);
    if (proof) return proof;
  }
  return undefined;
}

export async function servletPathsFor(input: InsertionPoint, probe: Probe): Promise<Spelling[]> {
  const isWorthIt = probe.takesShortcuts ? HAS_EXTENSION.test(input.value) : mayBeAFile(input, probe);
  if (!isWorthIt || !onlyNamesAFile(input)) return [];
  const { response } = await probe.baseline();
  return runsOnJava(response, probe) ? LEVELS_OF_A_SERVLET.map((levels) => up(levels, '/')) : [];
}

/**
 * For where the system's files are out of reach, or an extension is added. That the input's own file comes by another
 * path only shows that this is worth trying: it also comes where paths are resolved and then confined.
 */
async function byNeighbour(input: InsertionPoint, probe: Probe): Promise<Proof | undefined> {
  const { value } = input;
  const isWorthIt = seemsAFile(input) && input.in !== 'path' && !probe.isBatched;
  if (!isWorthIt || !onlyNamesAFile(input) || !(await takesAPath(input, probe))) return undefined;

  const baseline = await probe.baseline();
  const { response } = baseline;
  const asNamed = (path: string): string => (posix.extname(value) ? path : path.replace(/\.\w+$/, ''));
  const files = [...(await publicFilesOf(response.url, probe)), ...manifestsFor(response)];
  for (const file of files.filter(({ signIn }) => !signIn(baseline.text))) {
    // Either would bring it if the steps were only dropped, or if the file lay in the folder meant.
    const decoys = [file.path, posix.basename(file.path)].map(asNamed);
    for (const levels of LEVELS_OF_AN_APPLICATION) {
      const spell = up(levels, value.startsWith('/') ? '/' : '');
      const asForward = runsOnJava(response, probe) ? [`${spell(file.path)}?`] : [];
      const proof = await proveFile(file, (path) => spell(asNamed(path)), probe, [...decoys, ...asForward]);
      if (proof) return proof;
    }
  }
  return undefined;
}

/** A made-up name changes the page, and a step that stays in the folder does not. */
async function takesAPath(input: InsertionPoint, probe: Probe): Promise<boolean> {
  const { value } = input;
  if (/^\d*$/.test(value) || isMadeUp(value) || /^\w+:/.test(value)) return false;
  const [baseline, missing] = [await probe.baseline(), await probe.sendMarker()];
  const isOrdinary = (other: typeof missing): boolean =>
    isAlike(baseline, other, `${value} ${markerOfRead(input)}`);
  return !isOrdinary(missing) && isOrdinary(await probe.send(value.replace(/[^/]*$/, './$&')));
}

/** The application may overwrite its own files, so they are named in no write that has anything to put there. */
function onlyNamesAFile({ operation: template }: InsertionPoint): boolean {
  return !isWrite(template) || (template.hazard === 'post' && insertionPointsOf(template).length === 1);
}

export function seemsAFile({ name, value, in: where }: InsertionPoint): boolean {
  const looksLikeOne = where !== 'header' && (/[/\\]/.test(value) || HAS_EXTENSION.test(value));
  return looksLikeOne || NAMES_A_FILE.test(name.replace(/^path segment|^header accept-language/, ''));
}

/** An input without a value of its own shows nothing of what it is for. */
function mayBeAFile(input: InsertionPoint, probe: Probe): boolean {
  if (probe.takesShortcuts) return seemsAFile(input) && !/^\d+$/.test(input.value);
  return seemsAFile(input) || input.value === '' || isMadeUp(input.value);
}
