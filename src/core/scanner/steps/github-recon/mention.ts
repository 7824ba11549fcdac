import { truncate } from '../../../shared/support/text.js';
import { isChosenPassword } from '../../secrets/credential-formats.js';
import { type Credential, MASK, maskCredentials } from '../../secrets/credentials.js';
import type { Item } from './code-search.js';

const MAX_FRAGMENT_LENGTH = 10_000;

/** A quoted value in any file, or a bare one on a line of its own, as settings files have them. */
const QUOTED =
  /(?<![\w.-])([\w.-]{0,40}(?:password|passwd|secret|_pass|_pwd))["']?\s{0,3}(?:=>|[:=])\s{0,3}["']([^\s"']{8,128})["']/gi;
const BARE =
  /^[ \t-]{0,20}(?:export )?([\w.-]{0,40}(?:password|passwd|secret|_pass|_pwd))(?:=|: | = )([^\s"']{8,128})\r?$/gim;
const NO_LITERAL = new RegExp(`^[$%/]|[<>{}()[\\]${MASK}]|^\\w+\\.\\w+\\.\\w|[,;]$`);

export interface Secret extends Pick<Credential, 'name' | 'severity' | 'label'> {
  /** It has the format of a known key, and stands in the same few lines as the domain. */
  isPlain: boolean;
}

/** A public file that names the domain. Its text is not kept: it may hold secrets of formats that nothing masks. */
export interface Mention {
  repository: string;
  path: string;
  url: string;
  hosts: string[];
  secrets: Secret[];
}

/** GitHub ignores punctuation when it searches, so many results do not name the domain at all. */
export function mentionIn(
  { repository, path, html_url, text_matches }: Item,
  domain: string,
): Mention | undefined {
  const name = new RegExp(
    String.raw`(?<![\w.-])\.?((?:[a-z\d-]{1,63}\.){0,8}${domain.replaceAll('.', '\\.')})(?![\w-]|\.\w)`,
    'gi',
  );
  const fragments = text_matches.map(({ fragment = '' }) => {
    const { masked, credentials } = maskCredentials(fragment.slice(0, MAX_FRAGMENT_LENGTH));
    const hosts = [...masked.matchAll(name)].map(([, host = '']) => host.toLowerCase());
    const known = credentials.map(({ at, ...credential }) => ({ ...credential, isPlain: hosts.length > 0 }));
    return { hosts, secrets: [...known, ...(hosts.length > 0 ? passwordsIn(masked) : [])] };
  });
  const hosts = fragments.flatMap((fragment) => fragment.hosts);
  // A token also finds the private repositories of its owner, which are no leak.
  if (hosts.length === 0 || repository.private) return undefined;
  const shown = (text: string): string => truncate(maskCredentials(text).masked, 400);
  return {
    repository: shown(repository.full_name),
    path: shown(path),
    url: shown(html_url),
    hosts,
    secrets: fragments.flatMap((fragment) => fragment.secrets),
  };
}

function passwordsIn(text: string): Secret[] {
  return [...text.matchAll(QUOTED), ...text.matchAll(BARE)]
    .filter(([, , value = '']) => /\d/.test(value) && /[a-z]/i.test(value))
    .filter(([, , value = '']) => isChosenPassword(value) && !NO_LITERAL.test(value))
    .map(([, key]) => ({ name: 'Password', severity: 'medium', label: `${key}=…`, isPlain: false }));
}
