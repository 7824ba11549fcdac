import type { Finding, Severity } from '../../../../shared/contracts/finding.js';
import { printable, truncate } from '../../../../shared/support/text.js';
import { markdownProse } from '../common/escape.js';
import { isWebLink } from '../common/wording.js';

const MAX_NAME_LENGTH = 255;
const MAX_DESCRIPTION_LENGTH = 1024;
const MAX_TAGS = 10;

export const LEVELS: Record<Severity, { level: string; score: string }> = {
  critical: { level: 'error', score: '9.5' },
  high: { level: 'error', score: '8.0' },
  medium: { level: 'warning', score: '5.5' },
  low: { level: 'note', score: '2.0' },
  info: { level: 'note', score: '0.0' },
};

/** GitHub reads an alert's severity from its rule, so a check has one rule for each severity. */
export function ruleIdOf({ check, severity }: Finding): string {
  return `${truncate(printable(check), 200).replaceAll('/', '.') || 'finding'}/${severity}`;
}

/** A rule says only what holds for all of its findings. */
export function ruleOf(id: string, findings: readonly [Finding, ...Finding[]]): object {
  const [first] = findings;
  const shared = (field: 'title' | 'description' | 'remediation'): string =>
    findings.every((finding) => finding[field] === first[field]) ? first[field].trim() : '';
  const title = shared('title') || id;
  const description = shared('description') || title;
  const help = [description, shared('remediation')].filter(Boolean).join('\n\n');
  const weaknesses = first.cwe.filter((cwe) => findings.every((finding) => finding.cwe.includes(cwe)));
  const tags = new Set(['security', ...weaknesses.map((cwe) => `external/cwe/cwe-${cwe}`)]);
  const link = first.references.find(isWebLink);
  return {
    id,
    name: truncate(title, MAX_NAME_LENGTH),
    shortDescription: { text: truncate(title, MAX_DESCRIPTION_LENGTH) },
    fullDescription: { text: truncate(description, MAX_DESCRIPTION_LENGTH) },
    help: { text: help, markdown: markdownProse(help) },
    helpUri: link && strictUri(link),
    defaultConfiguration: { level: LEVELS[first.severity].level },
    properties: { 'security-severity': LEVELS[first.severity].score, tags: [...tags].slice(0, MAX_TAGS) },
  };
}

/** Browsers accept characters that RFC 3986, and so the schema, does not. */
function strictUri(link: string): string | undefined {
  const { href } = new URL(link);
  return /^(?:[\w.~:/?@!$&'()*+,;=-]|%[\da-f]{2})+(?:#[\w.~:/?=&-]*)?$/i.test(href) ? href : undefined;
}
