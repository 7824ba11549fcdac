import { NO_DEBUG_OUTPUT } from '../../../fixes/shared.js';
import { excerptOf } from '../../../web/pages/evidence.js';
import type { Page } from '../../../web/pages/page.js';
import type { PageCheck } from '../../../web/pages/page-check.js';
import { ownOutputIn } from './own-output.js';

const SEARCHED_AT_EACH_END = 128 * 1024;

/** Each needs a real frame, with a file or a line, so that prose about errors does not match. */
const TRACES: readonly [platform: string, pattern: RegExp][] = [
  ['Python', /Traceback \(most recent call last\):?\s{1,40}File "[^"\n]{1,300}", line \d+/],
  ['Django', /Exception Location:\s{0,40}\S{1,300},? (?:in \S{1,80}, )?line \d+/],
  ['Java', /(?:\bat |\n\t)[\w$./<>]{3,280}\([\w$]{1,80}\.(?:java|kt|scala|groovy):\d+\)/],
  [
    '.NET',
    /\bat [\w.`<>+]{3,200}\([^()\n]{0,300}\) in [^\n]{1,260}\.(?:cs|vb|cshtml):line \d+|\[[\w.]{1,80}Exception\b[^\n]{0,300}\]\s{1,40}[\w.]{3,200}\([^()\n]{0,300}\)[^\n]{0,260} \+?\d+/,
  ],
  ['Node.js', /(?:\n| {2})\s?at (?:[^\n()]{1,120} \()?(?:file:\/\/|node:|[A-Z]:\\|\/)[^\s()]{1,300}:\d+:\d+/],
  [
    'PHP',
    /(?:Fatal error|Parse error|Warning|Notice|Deprecated): [^\n]{1,400}? in (?:\/|[A-Z]:\\)[^\s]{1,300}?(?: on line |:)\d+|#0 (?:\/|[A-Z]:\\)\S{1,300}\.php\(\d+\): /,
  ],
  ['Ruby', /\.rb:\d+:in [`'][^\n]{1,120}\s{1,40}(?:from )?\S{1,300}\.rb:\d+:in [`']/],
  ['Go', /goroutine \d+ \[running\]:\s[^\n]{1,300}\s{1,40}\S{1,300}\.go:\d+/],
];

const ENTITIES = new Map(
  Object.entries({ quot: '"', '#34': '"', '#39': "'", '#x27': "'", lt: '<', gt: '>', nbsp: ' ', amp: '&' }),
);

export const stackTrace: PageCheck = {
  id: 'stack-trace',
  title: 'Stack trace disclosed',
  description: 'An error page shows file paths, libraries and code, which helps an attacker to aim.',
  severity: 'medium',
  cwe: [209],
  remediation: 'Turn debug output off, show a plain error page, and log the details on the server.',
  topics: ['configuration'],
  fix: NO_DEBUG_OUTPUT,
  softwareIn: ({ evidence }) => ({ product: /holds a (.*) stack trace/.exec(evidence.summary)?.[1] }),
  appliesTo: (page) => ['html', 'text', 'json', 'xml'].includes(page.kind),
  judge(page) {
    const text = readableText(page);
    for (const [platform, pattern] of TRACES) {
      const at = pattern.exec(text)?.index;
      if (at === undefined) continue;
      // From the line before, which names the error.
      const start = text.lastIndexOf('\n', text.lastIndexOf('\n', at) - 1) + 1;
      const excerpt = excerptOf(text, Math.max(start, at - 200), at + 600).trim();
      const evidence = page.evidence(`The response holds a ${platform} stack trace`, excerpt);
      return [{ location: page.url.href, evidence, confidence: page.status >= 400 ? 'confirmed' : 'likely' }];
    }
    return [];
  },
};

function readableText(page: Page): string {
  const { text, kind } = page;
  const ends =
    text.length > 2 * SEARCHED_AT_EACH_END
      ? `${text.slice(0, SEARCHED_AT_EACH_END)}\n${text.slice(-SEARCHED_AT_EACH_END)}`
      : text;
  // Every trace has a line number.
  if (!/(?:line |[:(+])\d|line <b>/.test(ends)) return '';
  const own = ownOutputIn(ends, page);
  if (kind === 'json')
    return own.replace(/\\([nrt"/\\])/g, (_, escaped: string) => ('nrt'.includes(escaped) ? '\n' : escaped));
  if (kind === 'text') return own;
  return own
    .replace(/<(?:br|\/p|\/div|\/li|\/tr)\b[^<>]{0,40}>/gi, '\n')
    .replace(/<\/?[a-z][^<>]*>/gi, '')
    .replace(/&(#?\w{2,4});/g, (entity, name: string) => ENTITIES.get(name) ?? entity);
}
