// The summary's first sentences, for a report whose author has not written their own.
import { countBySeverity } from '../../../../shared/catalogue/severities.js';
import { formatNumber } from '../../../../shared/catalogue/units.js';
import { type Finding, isAtLeast, SEVERITIES } from '../../../../shared/contracts/finding.js';
import type { Report } from '../../../../shared/contracts/report.js';
import { listSome, plural, truncate } from '../../../../shared/support/text.js';
import { isComplete, periodOf, sentence } from '../common/statements.js';
import { line } from './blocks.js';
import { type Chapters, findingsOf, type Issue } from './causes.js';

const MAX_NAME_LENGTH = 80;
const MAX_DESCRIPTION_LENGTH = 220;

const DAYS = new Intl.DateTimeFormat('en-GB', { dateStyle: 'long', timeZone: 'UTC' });

export function longDay(time: string): string {
  return DAYS.format(Date.parse(time));
}

export function describeCounts(findings: readonly Finding[]): string {
  const counts = countBySeverity(findings);
  const parts = SEVERITIES.filter((severity) => counts[severity] > 0).map(
    (severity) => `${formatNumber(counts[severity])} ${severity === 'info' ? 'informational' : severity}`,
  );
  return new Intl.ListFormat('en-GB').format(parts);
}

/** A web address without what only a machine needs. */
export function nameOfTargets({ asset, targets }: Report['scan']): string {
  const names = targets.map((target) => truncate(target.replace(/^https?:\/\/|\/$/g, ''), MAX_NAME_LENGTH));
  const distinct = [...new Set(names)];
  return asset ?? (distinct.length === 2 ? distinct.join(' and ') : listSome(distinct, 2));
}

/** Paragraphs, with a blank line between them. */
export function openingOf(report: Report, chapters: Chapters): string {
  const open = chapters.causes.flatMap(findingsOf);
  const worst = chapters.causes[0]?.issues[0];
  const first = [whatWasDone(report), whatWasFound(report, open, chapters.omitted.length > 0)].join(' ');
  return [first, worst && worst.severity !== 'info' && whatMatters(worst)].filter(Boolean).join('\n\n');
}

function whatWasDone({ scan, scans, scope }: Report): string {
  const [start, end] = Object.values(periodOf(scan)).map(longDay);
  const when = start === end ? `on ${start}` : `between ${start} and ${end}`;
  const name = line(nameOfTargets(scan));
  if (scan.kind === 'retest') return `Earlier findings were tested again ${when}, to see which are fixed.`;
  if (scan.kind === 'import') return `This report lists what another tool found, as imported ${when}.`;
  if (scan.kind === 'project' && !scans.some(({ kind }) => kind === 'scan'))
    return 'This report lists what testers and their tools have recorded.';
  const how = scope.identities.length > 0 ? ', while signed in' : '';
  return `This report covers a security test of ${name}, carried out ${when}${how}.`;
}

function whatWasFound(report: Report, open: Finding[], hasOmissions: boolean): string {
  if (open.length === 0 && hasOmissions) return 'None of the open findings is described here.';
  if (open.length === 0)
    return isComplete(report)
      ? 'No finding is open. That holds only for what was tested.'
      : 'No finding is open, but not everything was tested.';

  const urgent = open.filter(({ severity }) => isAtLeast(severity, 'high')).length;
  const count = `It describes ${plural(open.length, 'open finding')}: ${describeCounts(open)}.`;
  if (urgent === 0) return `${count} None of ${hasOmissions ? 'these' : 'them'} is critical or high.`;
  const which =
    urgent === 1
      ? 'The critical or high one needs'
      : `The ${formatNumber(urgent)} that are critical or high need`;
  return `${count} ${which} prompt attention.`;
}

function whatMatters({ title, description, findings }: Issue): string {
  const places = findings.length > 1 ? `, found in ${plural(findings.length, 'place')}` : '';
  const isUnproven = findings.every(({ confidence }) => confidence !== 'confirmed');
  const sentences = [
    `The most serious is “${line(title, 2 * MAX_NAME_LENGTH)}”${places}.`,
    description.trim() && sentence(firstSentences(line(description, 2 * MAX_DESCRIPTION_LENGTH).trim())),
    isUnproven && 'There are signs of it, but it was not proven.',
  ];
  return sentences.filter(Boolean).join(' ');
}

function firstSentences(text: string): string {
  if (text.length <= MAX_DESCRIPTION_LENGTH) return text;
  const end = text.lastIndexOf('. ', MAX_DESCRIPTION_LENGTH);
  return end > 0 ? text.slice(0, end + 1) : truncate(text, MAX_DESCRIPTION_LENGTH);
}
