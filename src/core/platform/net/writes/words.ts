// Words only make a decision more careful. The one exception is `onlyShows`, which answers a question that
// structure has raised, and whose "no" is the safe side.
import type { WriteReason } from '../../../shared/catalogue/writes.js';

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

const SIGN_OUT =
  /\b(?:do|user|admin)?(?:log|sign) ?(?:me )?(?:out|off)\b|\blogout|\bend ?session\b|\b(?:abmelden|ausloggen|deconnexion|(?:se )?deconnecter|cerrar sesion|salir|sair|esci|uitloggen|afmelden|wyloguj)\b|выйти|выход|ログアウト|退出|登出|로그아웃/u;
const DELETES = setOf(
  `delete remove destroy erase purge truncate unsubscribe deactivate revoke terminate uninstall shutdown reboot
  loschen loeschen entfernen supprimer eliminar borrar excluir elimina verwijderen`,
);
/** Also everyday words ("mapa del sitio", "drop us a line"), so they count only in the shortest of phrases. */
const MAY_DELETE = setOf('del trash wipe disable restart');
const JOINED_DELETE = /^(?:do)?(?:delete|remove|destroy)(?!d|rs?$|ed$|ers?$)|^(?:удалить|削除|删除|삭제)/u;
const DESTRUCTIVE_PHRASE =
  /\b(?:(?:close|cancel) (?:my |your |this )?(?:account|order|subscription)|(?:empty|clear) (?:cart|all|data|cache|logs?)|(?:factory reset|reset (?:all|data|database|db)))\b/;
const PAYS =
  /\b(?:pay|payments?|payout|purchase|buy|checkout|place (?:my |your |the )?order|donate|refund|transfer|withdraw|charge|send money|bezahlen|kaufen|u(?:e)?berweis\w+|payer|acheter|virement|pagar|comprar|transferir|paga|betalen)\b|оплат|купить|支付|購入/u;
const CHANGES_CREDENTIALS =
  /(?:new|old|current|confirm|repeat).?(?:pass|pwd|e?mail)|(?:change|reset|update|set).?(?:pass|pwd|e.?mail)|pass\w*confirm|resendpwd|forgot|lostpass|(?<![a-z\d])2fa|totp/i;

/** Verbs that are rarely the name of a page. */
const COMMANDS = setOf(
  `activate approve unapprove ban unban suspend toggle unpublish flush resend dismiss promote demote refund
  impersonate regenerate unfollow unstar upvote downvote`,
);
/** Often the name of a page too, so they count only on a record or for a signed-in user. */
const CHANGES = setOf(
  `accept add assign block buy cancel clear clone close confirm copy create duplicate enable follow generate hide
  import insert join leave like lock mark move new pay publish reject rename renew reopen reset restore revert save
  send set spam star subscribe switch sync unblock unlock update upgrade vote`,
);
const SHOWS = setOf(
  `about activity admin atom avatar backlink blame browse compare content count description detail diff display
  download edit embed export feed fetch file filter find get help history home image index info list log login
  lookup media new overview page photo preview print profile query raw read recent report rss search show sitemap
  sort status summary thumb thumbnail view`,
);

/** A longer phrase is the title of an article about deleting, and not a command. */
export const MAX_COMMAND_WORDS = { inUrl: 3, inLabel: 4, signOut: 5 };
const PLAIN_TEXT = /^[a-z\d_. -]{0,200}$/;

/** Whether any of the texts says that it signs out or deletes. That holds for a mere GET too. */
export function destructionIn(texts: readonly string[], maxWords: number): WriteReason | undefined {
  for (const text of texts) {
    const words = wordsOf(text);
    const phrase = words.join(' ');
    if (words.length <= MAX_COMMAND_WORDS.signOut && SIGN_OUT.test(phrase)) return 'sign-out';
    if (words.length > maxWords || /\b(?:filters?|sort(?:ing)?)$/.test(phrase)) continue;
    const deletes = (word: string): boolean =>
      DELETES.has(word) ||
      JOINED_DELETE.test(word) ||
      (words.length <= 2 && (MAY_DELETE.has(word) || words[0] === 'drop'));
    if (words.some(deletes) || DESTRUCTIVE_PHRASE.test(phrase)) return 'deletion';
  }
  return undefined;
}

/** The same, for what a page calls a link or a button. A list of classes is judged class by class. */
export function destructionInLabels(labels: readonly string[]): WriteReason | undefined {
  const parts = labels.flatMap((label) =>
    /^[\w\s-]*\w[_-]\w[\w\s-]*$/.test(label) ? [label, ...label.split(/\s+/)] : [label],
  );
  return destructionIn(
    parts.filter((part) => !/\bdrop[ _-]?(?:down|shadow|zone|up)/i.test(part)),
    MAX_COMMAND_WORDS.inLabel,
  );
}

/** What makes a write one that is never sent. A page may have these words in its address and only show a form. */
export function gravityIn(texts: readonly string[]): WriteReason | undefined {
  if (texts.some((text) => CHANGES_CREDENTIALS.test(text.slice(0, 200)))) return 'credentials';
  return texts.some((text) => PAYS.test(wordsOf(text).join(' '))) ? 'payment' : undefined;
}

export function isCommand(word: string): boolean {
  return COMMANDS.has(word);
}

const CHANGE_OR_ESCAPE = new RegExp([...COMMANDS, ...CHANGES, '%'].join('|'), 'i');

/** A quick no for a URL's path that has none of the words of `mayChange`. */
export function mayHoldChange(path: string): boolean {
  return CHANGE_OR_ESCAPE.test(path);
}

export function mayChange(word: string): boolean {
  return COMMANDS.has(word) || CHANGES.has(word);
}

/** Whether a name is known to only show something: `view`, `getUser`, or a plural such as `comments`. */
export function onlyShows(name: string): boolean {
  const [first = '', ...rest] = wordsOf(name);
  return saysItShows(name) || (rest.length === 0 && /^[a-z]{2,}[^sui]s$/.test(first));
}

/** The same without the plurals, which in a POST name what is saved, as `options` does. */
export function saysItShows(name: string): boolean {
  const [first = '', ...rest] = wordsOf(name);
  return SHOWS.has(first) && !rest.some((word) => word === 'and' || mayChange(word));
}

/** In lower case, with camelCase split and the accents of Latin letters dropped. */
export function wordsOf(text: string): string[] {
  // A fast path, which most of a word list takes.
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
