import type { Severity } from '../../../shared/contracts/finding.js';
import type { TemplateSource } from '../template.js';

/** What the signatures of one kind have in common. */
interface Family {
  cwe: number;
  remediation: string;
  /** How much of a response is needed to recognise it. */
  firstBytes: number;
  /** It is a file, so an HTML page that merely quotes one does not count. */
  isFile: boolean;
}

export interface Entry {
  id: string;
  title: string;
  severity: Severity;
  /** What it gives away. */
  risk: string;
  /** Parted by spaces. */
  paths: string;
  /** All must occur. They are quoted as evidence, so a pattern has to end before any value. */
  words?: string[];
  patterns?: string[];
  /** A pattern whose first group names a setting. */
  names?: string;
  /** Each path is a file of its own, and not another way to the same thing. */
  isEachPath?: boolean;
}

const HTML_PAGE = '(?i)^\\s*(?:<\\?xml[^>]*>\\s*)?<(?:!doctype html|html|head|body|h1|div|p|pre|title)\\b';

/** Spells entries out as templates. */
export function family({ cwe, remediation, firstBytes, isFile }: Family, entries: Entry[]): TemplateSource[] {
  return entries.map(({ id, title, severity, risk, paths, words, patterns, names, isEachPath }) => ({
    id: `exposed-${id}`,
    info: {
      name: title,
      severity,
      description: risk,
      remediation,
      classification: { 'cwe-id': `CWE-${cwe}` },
    },
    http: [
      {
        method: 'GET',
        path: paths.split(' ').map((path) => `{{BaseURL}}/${path}`),
        'max-size': firstBytes,
        'stop-at-first-match': !isEachPath,
        'matchers-condition': 'and',
        matchers: [
          { type: 'status', status: [200] },
          ...(words ? [{ type: 'word', words, condition: 'and' } as const] : []),
          ...(isFile ? [{ type: 'regex' as const, regex: [HTML_PAGE], negative: true }] : []),
          ...(patterns ? [{ type: 'regex', regex: patterns, condition: 'and' } as const] : []),
        ],
        extractors: names
          ? [{ type: 'regex', name: 'Settings, without their values', regex: [names], group: 1 }]
          : [],
      },
    ],
  }));
}
