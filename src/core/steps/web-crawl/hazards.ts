import { unescape as percentDecode } from 'node:querystring';

export const SIGNS_OUT = 'It looks like a sign-out link';
export const CHANGES_CREDENTIALS = 'It looks as if it changes credentials';
export const CHANGES_DATA = 'It looks as if it deletes or changes something';

const SIGN_OUT =
  /\b(?:do|user|admin)?(?:log|sign) ?(?:me )?(?:out|off)\b|\blogout|\bend ?session\b|\b(?:abmelden|ausloggen|deconnexion|(?:se )?deconnecter|cerrar sesion|salir|sair|esci|uitloggen|afmelden|wyloguj)\b|выйти|выход|ログアウト|退出|登出|로그아웃/u;
const VERBS = new Set(
  `delete remove destroy erase purge truncate unsubscribe deactivate revoke terminate uninstall shutdown reboot
  loschen loeschen entfernen supprimer eliminar borrar excluir elimina verwijderen`.split(/\s+/),
);
/** Also everyday words ("mapa del sitio", "drop us a line"), so they count only in the shortest of phrases. */
const LOOSE_VERBS = new Set(['del', 'trash', 'wipe', 'disable', 'restart']);
const JOINED_VERB = /^(?:do)?(?:delete|remove|destroy)(?!d|rs?$|ed$|ers?$)|^(?:удалить|削除|删除|삭제)/u;
const DESTRUCTIVE_PHRASE =
  /\b(?:(?:close|cancel) (?:my |your |this )?(?:account|order|subscription)|(?:empty|clear) (?:cart|all|data|cache|logs?)|(?:factory reset|reset (?:all|data|database|db)))\b/;
// Longer than this, it is an article about deleting and not a command.
const LONGEST_COMMAND = { inUrl: 3, inLabel: 4, signOut: 5 };
const PLAIN_TEXT = /^[a-z\d_. -]{0,200}$/;
const STATIC_FILE = /\.(?:css|m?js|map|png|jpe?g|gif|svg|webp|avif|ico|woff2?|ttf|pdf)$/i;

/** Why merely requesting a URL might end the session or change data, if it might. */
export function hazardOfUrl(url: URL): string | undefined {
  const { pathname, search } = url;
  if (search === '' && STATIC_FILE.test(pathname)) return undefined;
  const texts: string[] = [];
  for (const segment of pathname.split('/')) {
    if (segment !== '')
      texts.push((segment.includes('%') ? percentDecode(segment) : segment).replace(/\.[a-z]{2,5}$/i, ''));
  }
  // A value with a slash, as in ?next=/logout, names another URL, which is judged if it is ever reached.
  const query = search === '' ? [] : [...url.searchParams].flat().filter((part) => !part.includes('/'));
  return firstHazard(texts, LONGEST_COMMAND.inUrl) ?? firstHazard(query, LONGEST_COMMAND.inUrl);
}

/** The same, judged by what the page calls a link or a form. */
export function hazardOfLabels(labels: readonly string[], url: URL): string | undefined {
  if (STATIC_FILE.test(url.pathname) && url.search === '') return undefined;
  // A list of classes is judged class by class.
  const parts = labels.flatMap((label) =>
    /^[\w\s-]*\w[_-]\w[\w\s-]*$/.test(label) ? [label, ...label.split(/\s+/)] : [label],
  );
  return firstHazard(
    parts.filter((part) => !/\bdrop[ _-]?(?:down|shadow|zone|up)/i.test(part)),
    LONGEST_COMMAND.inLabel,
  );
}

function firstHazard(texts: readonly string[], longestCommand: number): string | undefined {
  for (const text of texts) {
    const words = wordsOf(text);
    const phrase = words.join(' ');
    if (words.length <= LONGEST_COMMAND.signOut && SIGN_OUT.test(phrase)) return SIGNS_OUT;
    if (/\b(?:filters?|sort(?:ing)?)$/.test(phrase)) continue;
    const isVerb = (word: string): boolean =>
      VERBS.has(word) ||
      JOINED_VERB.test(word) ||
      (words.length <= 2 && (LOOSE_VERBS.has(word) || words[0] === 'drop'));
    if (words.length <= longestCommand && (words.some(isVerb) || DESTRUCTIVE_PHRASE.test(phrase))) {
      return CHANGES_DATA;
    }
  }
  return undefined;
}

/** In lower case, with camelCase parted and the accents of Latin letters dropped. */
function wordsOf(text: string): string[] {
  // Most of a word list takes this way, at a fraction of the cost.
  if (PLAIN_TEXT.test(text)) return text.match(/[a-z]+/g) ?? [];
  const spaced = text
    .slice(0, 200)
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase();
  return (
    spaced
      .normalize('NFD')
      .replace(/(?<=[a-z])\p{M}/gu, '')
      .normalize('NFC')
      .match(/\p{L}+/gu) ?? []
  );
}
