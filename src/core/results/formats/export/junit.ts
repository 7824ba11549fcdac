import { STEP_CATALOGUE } from '../../../shared/catalogue/steps.js';
import type { Finding } from '../../../shared/contracts/finding.js';
import type { Report } from '../../../shared/contracts/report.js';
import { printable, truncate } from '../../../shared/support/text.js';
import { escapeMarkup, printableLines } from './common/escape.js';
import {
  advisoryAgeOf,
  describeUntested,
  type Fact,
  factsOf,
  incompletenessOf,
  isComplete,
  periodOf,
  scopeOf,
  statementsOf,
  toSeconds,
  untestedOf,
  withheldIn,
} from './common/statements.js';
import {
  detailsOf,
  excuseOf,
  isResolved,
  isShownGone,
  messageOfFinding,
  placeOf,
  stateOf,
} from './common/wording.js';

const MAX_NAME_LENGTH = 240;
const MAX_WITHHELD_LISTED = 200;

interface CaseOutcome {
  element: 'failure' | 'error' | 'skipped';
  message: string;
  type?: string;
  body?: () => string;
}

interface TestCase {
  classname: string;
  name: string;
  /** None for a pass. */
  outcome: CaseOutcome | undefined;
}

/** Two suites: a case for each finding, and a case for each step, where a gap is an error. */
export function* reportAsJunit(report: Report): Generator<string> {
  const failing = report.gate ? new Set(report.gate.failing) : undefined;
  const untested = new Set(report.gate?.untested);
  const findings = report.findings.map((finding) => ({
    classname: `parapet.${finding.check}`,
    name: nameOf(finding),
    outcome: outcomeOf(finding, failing, untested),
  }));
  yield '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n';
  yield* suite(report, 'findings', findings);
  yield* suite(report, 'coverage', coverageCases(report));
  yield '</testsuites>\n';
}

/** CI systems tell tests apart, and follow them from run to run, by name. */
function nameOf(finding: Finding): string {
  const { asset, location, title, fingerprint } = finding;
  const stable = asset === null ? location : location.replace(/^(?:https?:\/\/)?[^/]*/, () => asset);
  const name = `${title} at ${placeOf({ ...finding, location: stable })}`;
  return `${truncate(name, MAX_NAME_LENGTH)} [${fingerprint.slice(-8)}]`;
}

/** Only a finding that was shown to be gone passes. */
function outcomeOf(
  finding: Finding,
  failing: Set<string> | undefined,
  untested: Set<string>,
): CaseOutcome | undefined {
  const excuse = isResolved(finding) ? stateOf(finding) : excuseOf(finding);
  const message = `[${finding.severity.toUpperCase()}] ${messageOfFinding(finding)}`;
  const body = (): string => bodyOf(finding);
  if (failing ? failing.has(finding.id) : excuse === undefined) {
    return { element: 'failure', type: finding.severity, message, body };
  }
  if (untested.has(finding.id)) return { element: 'error', type: finding.change, message, body };
  if (isResolved(finding) && isShownGone(finding)) return undefined;
  return { element: 'skipped', message: `${excuse ?? 'Does not fail the build'}. ${message}`, body };
}

function bodyOf(finding: Finding): string {
  const { location, parameter, evidence, remediation } = finding;
  const facts = [
    ...factsOf({ Location: location, Parameter: parameter }),
    ...detailsOf(finding),
    ...factsOf({ Evidence: evidence.summary, Reproduce: evidence.command, Fix: remediation }),
  ];
  return [finding.description, '', ...facts.map((fact) => fact.join(': '))].join('\n');
}

function coverageCases(report: Report): TestCase[] {
  const untested = untestedOf(report);
  const steps = report.scan.steps.map(({ id, status, reason }): TestCase => {
    const groups = untested.filter(({ step }) => step === id);
    const body = (): string => groups.map(describeUntested).join('\n');
    const message = reason ?? `The step is ${status}`;
    const element = status === 'skipped' ? 'skipped' : 'error';
    const outcome = { element, message, body, type: status === 'skipped' ? undefined : status } as const;
    return coverageCase(STEP_CATALOGUE[id].name, status === 'completed' ? undefined : outcome);
  });
  const incomplete: CaseOutcome = {
    element: 'error',
    type: report.scan.status,
    message: incompletenessOf(report),
  };
  const whole = coverageCase('Testing is complete', isComplete(report) ? undefined : incomplete);
  return [whole, ...withheldCases(report), ...steps];
}

function withheldCases(report: Report): TestCase[] {
  const message = withheldIn(report);
  if (!message) return [];
  const body = (): string =>
    report.withheld
      .slice(0, MAX_WITHHELD_LISTED)
      .map(({ method, url, reason }) => `${method} ${url}: ${reason}`)
      .join('\n');
  return [coverageCase('Requests that may change data', { element: 'skipped', message, body })];
}

function coverageCase(name: string, outcome: CaseOutcome | undefined): TestCase {
  return { classname: 'parapet.coverage', name, outcome };
}

function* suite(report: Report, name: 'findings' | 'coverage', cases: TestCase[]): Generator<string> {
  const { start } = periodOf(report.scan);
  const isCoverage = name === 'coverage';
  const count = (element: CaseOutcome['element']): number =>
    cases.filter(({ outcome }) => outcome?.element === element).length;
  const properties: Fact[] = [
    ['Scan', report.scan.id],
    ...factsOf({ Withheld: withheldIn(report) }),
    ...scopeOf(report),
    ['Advisories', advisoryAgeOf(report)],
  ];
  const limits = isCoverage ? statementsOf(report).map(({ text }) => text) : [];

  yield `  <testsuite${attributes({
    id: Number(isCoverage),
    package: 'parapet',
    name,
    timestamp: toSeconds(start),
    hostname: 'localhost',
    tests: cases.length,
    failures: count('failure'),
    errors: count('error'),
    skipped: count('skipped'),
    time: isCoverage ? report.scan.duration_ms / 1000 : 0,
  })}>\n    <properties>\n`;
  for (const [label, value] of properties) yield `      <property${attributes({ name: label, value })}/>\n`;
  yield '    </properties>\n';
  for (const testCase of cases) yield testCaseAsXml(testCase);
  yield `    <system-out>${content(limits.join('\n'))}</system-out>\n    <system-err/>\n  </testsuite>\n`;
}

function testCaseAsXml({ classname, name, outcome }: TestCase): string {
  const opening = `    <testcase${attributes({ classname, name, time: 0 })}`;
  if (!outcome) return `${opening}/>\n`;
  const { element, message, type, body } = outcome;
  const inner = `<${element}${attributes({ message, type })}>${content(body?.() ?? '')}</${element}>`;
  return `${opening}>\n      ${inner}\n    </testcase>\n`;
}

function attributes(values: Record<string, string | number | undefined>): string {
  return Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}="${escapeMarkup(printable(String(value)))}"`)
    .join('');
}

function content(text: string): string {
  return escapeMarkup(printableLines(text));
}
