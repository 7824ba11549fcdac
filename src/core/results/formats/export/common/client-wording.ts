// Parapet's messages tell its operator which flag or command to try. A document's reader has neither.

const OPTION = String.raw`(?:(?<![^\s(])(?:--[a-z][a-z-]+|-[Hp]\b|PARAPET_[A-Z_]+)|"?\bparapet [a-z]+)`;
const MENTION = new RegExp(OPTION);
const ASIDE = / \([^()]*\)/g;
/** Where advice follows the fact: the next sentence, or a clause. */
const CLAUSE_START = /(?=(?<=[.!?]) ["A-Z]|; |, which |, as with |\n)/;

/** The options that a fact itself may name. */
const NAMES: Record<string, string> = {
  '--no-browser was given': 'no browser was used',
  'with --exclude': 'from the scope',
  'with --skip-check': 'by the tester',
  'with --callback': 'where an address is set up for it',
  '--callback': 'the callback setting',
  '--depth': 'the crawl depth of',
  '--max-pages': 'the page limit of',
  '--max-time': 'the time limit',
  '--offline': 'offline mode',
  '--no-forms': 'forms turned off',
};
const NAMED = new RegExp(`(${Object.keys(NAMES).join('|')})(?![\\w-])|${OPTION}`, 'g');

/** For Parapet's own messages only: never for evidence, or for what a person wrote. */
export function inClientWords(message: string): string {
  if (!MENTION.test(message)) return message;
  const [fact = '', ...rest] = message
    .replace(ASIDE, (aside) => (MENTION.test(aside) ? '' : aside))
    .split(CLAUSE_START);
  const named = fact.replace(NAMED, (_, known: string | undefined) => NAMES[known ?? ''] ?? 'a scan setting');
  const text = named + rest.filter((clause) => !MENTION.test(clause)).join('');
  return message.endsWith('.') && !text.endsWith('.') ? `${text}.` : text;
}
