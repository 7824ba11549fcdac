import type { Confidence } from '../../../shared/contracts/finding.js';
import type { Text } from '../../../shared/readers/text.js';
import { type XmlElement, xmlElements } from '../../../shared/readers/xml.js';
import { claimsOf } from './claims.js';
import {
  cvesIn,
  cwesIn,
  isYes,
  paragraphs,
  severityOfWord,
  textOfHtml,
  unknownSeverity,
  urlsIn,
} from './fields.js';
import { placeAt, siteSubject } from './place.js';
import { dated, type ImportRecord, type RecordContents, recordOf, required } from './record.js';

const SOURCE = 'burp';
/** The one type of all issues from extensions and BChecks, which only their names tell apart. */
const EXTENSION_TYPE = '134217728';
const CONFIDENCES = new Map<string, Confidence>([
  ['Certain', 'confirmed'],
  ['Tentative', 'possible'],
]);

export async function* readBurp(file: Text): AsyncGenerator<ImportRecord> {
  for await (const issue of xmlElements(file, { records: ['issues/issue'] })) {
    yield dated(issue.parent?.attribute('exportTime') ?? '');
    yield recordOf(`line ${issue.line}`, () => readIssue(issue));
  }
}

function readIssue(issue: XmlElement): RecordContents {
  const prose = (...names: string[]): string =>
    paragraphs(...names.flatMap((name) => issue.texts(name)).map(textOfHtml));
  const [rule, title, severity] = [
    required(issue.text('type'), 'type'),
    issue.text('name'),
    issue.text('severity'),
  ];
  const isFalsePositive = /^false positive$/i.test(severity);
  const origin = required(issue.text('host'), 'host').replace(/\/$/, '');
  const place = placeAt(
    origin + issue.text('path').replace(/^\/?/, '/'),
    issue.first('host')?.attribute('ip'),
  );
  // Such as "/search [q parameter]" or "/ [Referer HTTP header]".
  const input = /^[^[]* \[(.*)\]$/s.exec(issue.text('location'))?.[1] ?? '';

  const claims = claimsOf({
    source: SOURCE,
    rule,
    variant: [input, rule === EXTENSION_TYPE ? title : ''],
    place,
    subject: siteSubject(place),
    parameter: input.replace(/ (?:\w+ )?parameter$| HTTP header$| cookie$/, ''),
    title,
    description: prose('issueBackground'),
    severity: isFalsePositive ? 'info' : (severityOfWord(severity) ?? unknownSeverity(severity)),
    confidence: CONFIDENCES.get(issue.text('confidence')),
    cve: cvesIn(title),
    cwe: cwesIn(issue.text('vulnerabilityClassifications')),
    evidence: prose('issueDetail', 'issueDetailItems/issueDetailItem'),
    exchanges: issue.all('requestresponse').map((pair) => ({
      request: messageIn(pair.first('request')),
      response: messageIn(pair.first('response')),
    })),
    remediation: prose('remediationDetail', 'remediationBackground'),
    references: urlsIn(issue.text('references')),
  });
  return { claims, skipped: isFalsePositive ? 'marked as a false positive' : undefined };
}

function messageIn(element: XmlElement | undefined): string {
  if (!element) return '';
  return isYes(element.attribute('base64'))
    ? Buffer.from(element.text(), 'base64').toString()
    : element.text();
}
