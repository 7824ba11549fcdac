import { existsSync, lstatSync } from 'node:fs';
import { decodeFile } from '../../core/shared/readers/decode-file.js';
import { messageOf, ParapetError } from '../../core/shared/support/errors.js';
import { readInput } from '../support/read-input.js';
import { tell } from '../support/terminal.js';
import { findInstallationKey, isSameKey, parseSettings, requireKey, type Settings } from './keys.js';

const FILE_NAMES = ['parapet.yaml', 'parapet.yml'];
const MAX_FILE_BYTES = 1024 * 1024;

/** A file that merely lies in the folder, perhaps a cloned one, must not steer a scan or widen it. */
const NEEDS_A_NAMED_FILE = [
  'server',
  'proxy',
  'scope',
  'authorized',
  'resolver',
  'login_url',
  'storage_state',
  'submit',
  'allow_writes',
  'callback',
  'callback_zone',
];

/** The settings of the named file, or else of the one in the working folder, if there is one. */
export async function readConfigFile(
  named: string | undefined,
): Promise<{ source: string; settings: Settings } | undefined> {
  const source = named ?? FILE_NAMES.find((name) => existsSync(name));
  if (source === undefined) return undefined;

  const entries = Object.entries(
    await settingsIn(decodeFile(await readInput(source, MAX_FILE_BYTES)), source),
  );
  const values = entries.flatMap(([name, value]) => {
    if (named === undefined && NEEDS_A_NAMED_FILE.some((key) => isSameKey(key, name))) {
      tell(`Ignored "${name}" in ${source}: only a file named with --config may set it.`);
      return [];
    }
    if (named === undefined && isSameKey(name, 'identities') && !haveOnlyHeaders(value)) {
      tell(
        `Ignored "${name}" in ${source}: only a file named with --config may give them more than headers.`,
      );
      return [];
    }
    if (named === undefined && isSameKey(name, 'har') && typeof value === 'string' && !isHarInFolder(value)) {
      tell(
        `Ignored "${name}" in ${source}: only a file named with --config may name anything but a .har file in this folder.`,
      );
      return [];
    }
    if (findInstallationKey(name)) {
      tell(
        `Ignored "${name}" in ${source}: it binds the whole installation, and is set with "parapet config set".`,
      );
      return [];
    }
    return [[requireKey(name, `in ${source}`), value ?? undefined]];
  });
  return { source, settings: parseSettings(Object.fromEntries(values), (key) => `${key} in ${source}`) };
}

/** A link in a cloned folder may lead to any file of the user's. */
function isHarInFolder(path: string): boolean {
  if (!/^(?:\.\/)?[^/\\:\0]{1,200}\.har$/i.test(path)) return false;
  return lstatSync(path, { throwIfNoEntry: false })?.isFile() ?? true;
}

/** Any other way to sign in names a variable or a file to send, or an address to contact. */
function haveOnlyHeaders(identities: unknown): boolean {
  const keys = [identities]
    .flat()
    .flatMap((one) => (typeof one === 'object' && one !== null ? Object.keys(one) : []));
  return keys.every((key) => key === 'name' || key === 'headers');
}

async function settingsIn(text: string, source: string): Promise<object> {
  const { parseYaml } = await import('../../core/shared/readers/parse-yaml.js');
  let content: unknown;
  try {
    content = parseYaml(text.replaceAll('\u00a0', ' '), { keepsSpelling: true }) ?? {};
  } catch (error) {
    throw new ParapetError(`${source} ${messageOf(error).replace(/^it /, '')}.`);
  }
  if (typeof content === 'object' && content !== null && !Array.isArray(content)) return content;
  throw new ParapetError(`${source} must hold settings, one "name: value" a line.`);
}
