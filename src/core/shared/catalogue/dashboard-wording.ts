// The core's messages name flags and commands, as a terminal needs. The dashboard shows its own words for them.

/** The labels of the dashboard's controls, by the flag that does the same. */
export const OPTION_LABELS = {
  '--scope': 'Also in scope',
  '--exclude': 'Exclude',
  '--ports': 'Ports',
  '--header': 'Headers',
  '--login-url': 'Login form URL',
  '--login-user': 'Login user',
  PARAPET_LOGIN_TOTP: 'One-time code secret',
  '--storage-state': 'Saved session',
  '--submit': 'Submit to these paths',
  '--allow-writes': 'Allow all writes',
  '--callback': 'Callback address',
  '--callback-zone': 'Callback DNS zone',
  '--rate': 'Requests a second',
  '--concurrency': 'Requests at once',
  '--skip-check': 'Skip these checks',
  '--all-templates': 'Run all community templates',
  '--max-time': 'Time limit (seconds)',
  '--timeout': 'Time-out (seconds)',
  '--depth': 'Crawl depth',
  '--openapi': 'API description',
  '--har': 'Keep whole responses',
  '--api-value': 'API values',
  '--js-file': 'JavaScript file',
  '--subdomains': 'Subdomains file',
  '--until': 'Accepted until',
  '--reason': 'Reason',
} as const;

/** What stands for each flag in a sentence. One that has no control is described. */
const FLAGS: Record<string, string> = {
  ...Object.fromEntries(Object.entries(OPTION_LABELS).map(([flag, label]) => [flag, `“${label}”`])),
  '-p': `“${OPTION_LABELS['--ports']}”`,
  '-H': `“${OPTION_LABELS['--header']}”`,
  '--no-forms': '“Send forms” turned off',
  '--no-browser': '“Render pages” turned off',
  '--no-browser was given': '“Render pages” is turned off',
  '--authorized': 'the authorisation question',
  '--steps': 'a list of steps',
  '--type': 'a scan type',
  '--preset': 'a preset',
  '--max-pages': 'the page limit',
  '--connect-rate': 'the rate of port connects',
  '--global-rate': 'the overall rate',
  '--resolver': 'the resolver setting',
  '--proxy': 'the proxy setting',
  '--ca': 'the setting of trusted authorities',
  '--offline': 'offline mode',
  'with --offline': 'in offline mode',
  '--wordlist': 'the word list',
  '--templates': 'the folder of templates',
  '--wait': 'the wait for the targets',
  '--asset': 'the asset option',
  '--ephemeral': 'ephemeral mode',
  '--input-format nuclei': "the command line's choice of format",
  '--status accepted': 'the status Accepted',
  '--scan': "one scan's findings",
  '--all': 'the whole project',
};

/** What stands for each command that the dashboard has a control for. Any other stays whole, to be typed. */
const COMMANDS: Record<string, string> = {
  'assets list': 'the Assets page',
  compliance: 'the Compliance tab',
  'config list': 'the settings in the Admin Panel',
  'config set ai': 'the model endpoint settings',
  'config set allow': 'the Access settings in the Admin Panel',
  'feeds update': 'a refresh of the feeds',
  'findings list': 'the Findings page',
  'findings set': 'triage, on the Findings page',
  login: 'a password',
  'projects create': 'the project switcher',
  retest: 'a retest',
  'scans add-steps': '“Add steps”',
  'scans list': 'the Scans page',
  'scans restore': '“Restore” on the Scans page',
  'scans resume': '“Resume”',
  'scans watch': 'the Monitor page',
  'token list': 'the Account page',
  'users add': '“Add user”',
  'users list': 'the users in the Admin Panel',
  'users set': "the account's menu to confirm it",
};

const ANY_FLAG = Object.keys(FLAGS).sort((a, b) => b.length - a.length);
/** A number, a URL, a path or a shell's quoted word, less the punctuation after it. */
const VALUE = String.raw`(?:'[^']*'|\\')+|(?:\d|/|\w+://)(?:\S*[^\s.,;:)])?`;
const PART = new RegExp(
  [
    // Messages put what a user or a target wrote in double quotes, and commands too.
    '(?<aside>, or with )?"(?:parapet (?<quoted>[^"]*)|[^"]*)"',
    '(?<=with): parapet (?<trailing>.*)',
    String.raw`(?<![^\s(])(?<flag>${ANY_FLAG.join('|')})(?![^\s.,;:)])(?: (?:PATTERN|ID|YYYY-MM-DD)\b| (?<value>${VALUE}))?`,
  ].join('|'),
  'g',
);

function wordsFor(groups: Partial<Record<string, string>>): string | undefined {
  const { aside, quoted, trailing, flag, value } = groups;
  if (flag) return value ? `${FLAGS[flag]} (${value.replace(/\\(')|'/g, '$1')})` : FLAGS[flag];
  const control = Object.entries(COMMANDS).find(([name]) => (quoted ?? trailing)?.startsWith(name))?.[1];
  if (control && aside) return '';
  return control && trailing ? ` ${control}.` : control;
}

/** For Parapet's own messages only: never for evidence, a command line, or what a user wrote. */
export function inDashboardWords(message: string): string {
  return message.replace(PART, (part, ...rest) => {
    const words = wordsFor(rest.at(-1)) ?? part;
    const startsSentence = /(?:^|[.!?]\s)$/.test(message.slice(0, rest.at(-3)));
    return startsSentence ? words.charAt(0).toUpperCase() + words.slice(1) : words;
  });
}
