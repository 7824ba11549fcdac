import { type Rating, scoreOf, severityOfScore } from '../../../shared/cvss.js';
import type { Columns, CsvRow } from '../../../shared/readers/csv.js';
import type { Text } from '../../../shared/readers/text.js';
import { type XmlElement, xmlElements } from '../../../shared/readers/xml.js';
import { claimsOf } from './claims.js';
import { cvesIn, paragraphs, severityOfWord, unknownSeverity, urlsIn } from './fields.js';
import { hostNamed, hostSubject, openPortAt, otherProtocol, placeOnHost, portNumbered } from './place.js';
import {
  dated,
  type ImportRecord,
  type RecordContents,
  recordOf,
  recordsOfRows,
  required,
} from './record.js';
import { oneLine } from './scrub.js';
import { timeOf } from './time.js';

const SOURCE = 'openvas';
/** Below this quality of detection, Greenbone hides a result unless asked. */
const RELIABLE_QOD = 70;
const NO_FINDING = new Map([
  ['false positive', 'marked as a false positive'],
  ['error', 'it reports an error of the scanner'],
  ['debug', 'it is a debug message'],
]);

/** What the XML and the CSV exports have in common. */
interface OpenvasResult {
  oid: string;
  address: string;
  hostname: string;
  port: string;
  protocol: string;
  threat: string;
  rating: Rating;
  qod: string;
  title: string;
  description: string;
  evidence: string;
  solution: string;
  cves: string;
  references: string;
  time: string;
}

/** A record is a `result` directly under `results`. */
export async function* readOpenvasXml(file: Text): AsyncGenerator<ImportRecord> {
  const results = ['results/result', 'get_results_response/result'];
  const records = [...results, 'report/host', 'report/scan_start', 'report/scan_run_status'];
  let start = '';
  for await (const element of xmlElements(file, { records })) {
    if (element.name === 'result') {
      yield recordOf(`line ${element.line}`, () => readResult(resultOfElement(element)));
    } else if (element.name === 'scan_start') {
      start = element.text();
      yield dated(start);
    } else if (element.name === 'host' && element.text('ip') !== '') {
      yield dated(element.text('end'), element.text('start'), start);
      yield { kind: 'scanned', source: SOURCE, subject: hostSubject(hostNamed(element.text('ip'))) };
    } else if (element.name === 'scan_run_status' && element.text() !== 'Done') {
      yield { kind: 'unfinished', reason: `the status of its scan is "${oneLine(element.text(), 30)}"` };
    }
  }
}

function resultOfElement(element: XmlElement): OpenvasResult {
  const tags = new Map(
    element
      .text('nvt/tags')
      .split(/\|(?=\w+=)/)
      .map((tag) => [tag.slice(0, tag.indexOf('=')), tag.slice(tag.indexOf('=') + 1).trim()]),
  );
  const tag = (name: string): string => tags.get(name) ?? '';
  const references = (type: string): string =>
    element
      .all('nvt/refs/ref')
      .filter((ref) => ref.attribute('type').toLowerCase() === type)
      .map((ref) => ref.attribute('id'))
      .join(' ');
  // Such as "443/tcp", "general/tcp", and once "https (443/tcp)".
  const [, port = '', protocol = ''] = /\b(\d+)\/(\w+)/.exec(element.text('port')) ?? [];
  return {
    oid: element.first('nvt')?.attribute('oid') ?? '',
    address: element.text('host'),
    hostname: element.text('host/hostname'),
    port,
    protocol,
    threat: element.text('threat'),
    rating: {
      score: element.text('severity') || element.text('nvt/cvss_base'),
      vector: element.text('nvt/severities/severity/value') || tag('cvss_base_vector'),
    },
    qod: element.text('qod/value'),
    title: element.text('nvt/name') || element.text('name'),
    description: paragraphs(tag('summary'), tag('insight'), tag('impact')),
    evidence: element.text('description'),
    solution: element.text('nvt/solution') || tag('solution'),
    cves: `${references('cve')} ${element.text('nvt/cve')}`,
    references: `${references('url')} ${element.text('nvt/xref')}`,
    time: element.text('creation_time') || element.text('modification_time'),
  };
}

export const OPENVAS_COLUMNS: Columns = [['NVT OID'], ['IP', 'Hostname'], ['Severity', 'CVSS']];

export function readOpenvasCsv(rows: AsyncIterable<CsvRow>): AsyncGenerator<ImportRecord> {
  return recordsOfRows(rows, ({ cell }) =>
    readResult({
      oid: cell('nvtoid'),
      address: cell('ip', 'hostname'),
      hostname: cell('hostname'),
      port: cell('port'),
      protocol: cell('portprotocol'),
      threat: cell('severity'),
      rating: { score: cell('cvss'), vector: '' },
      qod: cell('qod'),
      title: cell('nvtname'),
      description: paragraphs(cell('summary'), cell('vulnerabilityinsight'), cell('impact')),
      evidence: cell('specificresult'),
      solution: cell('solution'),
      cves: cell('cves'),
      references: cell('otherreferences'),
      time: cell('timestamp'),
    }),
  );
}

function readResult(result: OpenvasResult): RecordContents {
  const endpoint = { host: hostNamed(result.address), port: portNumbered(result.port) };
  const skipped = NO_FINDING.get(result.threat.toLowerCase());
  const severity = severityOfWord(result.threat) ?? severityOfScore(scoreOf(result.rating.score));
  const claims = claimsOf({
    source: SOURCE,
    rule: required(result.oid, 'NVT OID'),
    variant: [endpoint.port === undefined ? '' : otherProtocol(result.protocol)],
    place: placeOnHost(endpoint.host, endpoint.port, result.hostname),
    subject: hostSubject(endpoint.host),
    title: result.title,
    description: result.description,
    severity: skipped ? 'info' : (severity ?? unknownSeverity(result.threat)),
    confidence: Number.parseInt(result.qod, 10) < RELIABLE_QOD ? 'possible' : 'likely',
    cve: cvesIn(result.cves),
    ratings: [result.rating],
    evidence: result.evidence,
    remediation: result.solution,
    references: urlsIn(result.references),
  });
  return { claims, observations: openPortAt(endpoint, result.protocol), skipped, at: timeOf(result.time) };
}
