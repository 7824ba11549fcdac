import type { StepId } from '../../../shared/catalogue/steps.js';
import type { FlawTopic } from '../../../shared/catalogue/topics.js';
import type { Severity } from '../../../shared/contracts/finding.js';
import { distinct, type Fix, ownAdvice } from '../../fixes/fix.js';
import type { CheckGuidance } from '../../fixes/guidance.js';
import type { Technology } from '../../fixes/technologies.js';
import type { TemplateSource } from '../format/template.js';
import { HIDE_PRIVATE_FILES } from './private-files-fix.js';

/** What the signatures of one kind have in common. */
interface Family {
  /** Of each signature that names none. */
  severity: Severity;
  cwe: number;
  remediation: string;
  /** How much of a response is needed to recognise it. */
  firstBytes: number;
  topics: FlawTopic[];
  /** The action that closes such pages. A family without one is of files, which an HTML page may merely quote. */
  pageFix?: string;
  /** By id, which follows `exposed-`. */
  signatures: Record<string, SignatureSource>;
}

interface SignatureSource extends Pick<CheckGuidance, 'topics' | 'testsTopic' | 'fix'> {
  title: string;
  severity?: Severity;
  /** What it gives away. */
  risk: string;
  /** Separated by spaces. */
  paths: string;
  /** All must occur. They are quoted as evidence, so a pattern has to end before any value. */
  words?: string[];
  patterns?: string[];
  /** A pattern whose first group names a setting. */
  names?: string;
  /** Each path is a file of its own, and not another way to the same thing. */
  isEachPath?: boolean;
  /** The software that a match shows. */
  technology?: Technology;
  /** How to turn this page off. It follows the family's remediation. */
  fixStep?: string;
  /** A step that tries it too, besides `vuln_scan`. */
  alsoIn?: StepId;
}

export interface BuiltInSignature extends CheckGuidance, Pick<SignatureSource, 'alsoIn'> {
  template: TemplateSource;
  /** See `Signature`. */
  isFeature: boolean;
}

const HTML_PAGE = '(?i)^\\s*(?:<\\?xml[^>]*>\\s*)?<(?:!doctype html|html|head|body|h1|div|p|pre|title)\\b';

export function family(common: Family): BuiltInSignature[] {
  const allSteps = distinct(Object.values(common.signatures).map(({ fixStep }) => fixStep));
  const steps: Fix['steps'] = ({ findings, parts }) => [
    ...ownAdvice(findings),
    ...allSteps.filter((step) => parts.includes(step)),
  ];
  return Object.entries(common.signatures).map(([id, source]) => ({
    id: `exposed-${id}`,
    topics: source.topics ?? common.topics,
    testsTopic: source.testsTopic,
    fix:
      source.fix ??
      (common.pageFix ? { action: common.pageFix, part: source.fixStep, steps } : HIDE_PRIVATE_FILES),
    softwareIn: () => ({ technology: source.technology, ignoresPath: true }),
    alsoIn: source.alsoIn,
    isFeature: common.pageFix !== undefined,
    template: templateOf(id, common, { severity: common.severity, ...source }),
  }));
}

function templateOf(
  id: string,
  { cwe, remediation, firstBytes, pageFix }: Family,
  {
    title,
    severity,
    risk,
    paths,
    words,
    patterns,
    names,
    isEachPath,
  }: SignatureSource & Pick<Family, 'severity'>,
): TemplateSource {
  return {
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
          ...(pageFix ? [] : [{ type: 'regex' as const, regex: [HTML_PAGE], negative: true }]),
          ...(patterns ? [{ type: 'regex', regex: patterns, condition: 'and' } as const] : []),
        ],
        extractors: names
          ? [{ type: 'regex', name: 'Settings, without their values', regex: [names], group: 1 }]
          : [],
      },
    ],
  };
}
