import { isUrl } from '../../../scanner/places/location.js';
import type { Severity } from '../../../shared/contracts/finding.js';
import type { Columns, CsvRow } from '../../../shared/readers/csv.js';
import type { Text } from '../../../shared/readers/text.js';
import { type XmlElement, xmlElements } from '../../../shared/readers/xml.js';
import { type Alert, claimsOf } from './claims.js';
import {
  cvesIn,
  cwesIn,
  isYes,
  paragraphs,
  severityOfLevel,
  severityOfWord,
  unknownSeverity,
  urlsIn,
  wholeNumberOf,
} from './fields.js';
import {
  hostNamed,
  hostSubject,
  openPortAt,
  otherProtocol,
  placeAt,
  placeOnHost,
  portNumbered,
} from './place.js';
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

const SOURCE = 'nessus';
const HOST_TIMES = ['HOST_END_TIMESTAMP', 'HOST_END', 'HOST_START_TIMESTAMP', 'HOST_START'];
const PING_PLUGIN = '10180';
/** All checks of a compliance audit share one plugin, and have one of these in place of a severity. */
const AUDIT_RESULTS = new Map<string, Severity>([
  ['FAILED', 'high'],
  ['WARNING', 'medium'],
  ['ERROR', 'medium'],
  ['PASSED', 'info'],
]);

/** What the XML and the CSV exports have in common. */
interface NessusItem
  extends Pick<Alert, 'title' | 'description' | 'evidence' | 'cve' | 'cwe' | 'ratings' | 'hasExploit'> {
  plugin: string;
  host: string;
  otherHost: string;
  port: string;
  protocol: string;
  service: string;
  severity: string;
  auditCheck: string;
  solution: string;
  seeAlso: string;
}

/** A record is a `ReportItem`. */
export async function* readNessusXml(file: Text): AsyncGenerator<ImportRecord> {
  const records = ['ReportHost/HostProperties', 'ReportHost/ReportItem'];
  let properties = new Map<string, string>();
  for await (const element of xmlElements(file, { records, containers: ['Report/ReportHost'] })) {
    if (element.name === 'HostProperties') {
      properties = new Map(element.all('tag').map((tag) => [tag.attribute('name'), tag.text()]));
      yield dated(...HOST_TIMES.map((name) => properties.get(name) ?? ''));
    } else if (element.name === 'ReportItem') {
      const item = itemOfElement(element, properties);
      yield recordOf(`line ${element.line}`, () => readItem(item));
      yield* unansweredHostOf(item);
    } else {
      const name = element.attribute('name');
      if (name !== '') yield { kind: 'scanned', source: SOURCE, subject: hostSubject(hostNamed(name)) };
      properties = new Map();
      yield dated();
    }
  }
}

function itemOfElement(element: XmlElement, properties: ReadonlyMap<string, string>): NessusItem {
  const host = element.parent?.attribute('name') ?? '';
  const auditCheck = element.text('cm:compliance-check-name');
  const rating = (score: string, vector: string) => ({
    score: element.text(score),
    vector: element.text(vector),
  });
  return {
    plugin: element.attribute('pluginID'),
    host,
    otherHost: properties.get(properties.get('host-ip') === host ? 'host-fqdn' : 'host-ip') ?? '',
    port: element.attribute('port'),
    protocol: element.attribute('protocol'),
    service: element.attribute('svc_name'),
    severity: element.text('cm:compliance-result') || element.attribute('severity'),
    auditCheck,
    title: auditCheck || element.attribute('pluginName') || element.text('plugin_name'),
    description: paragraphs(element.text('synopsis'), element.text('description')),
    evidence: element.text('plugin_output') || element.text('cm:compliance-actual-value'),
    cve: cvesIn(...element.texts('cve')),
    cwe: cwesIn(...element.texts('cwe'), ...element.texts('xref')),
    ratings: [
      rating('cvss3_base_score', 'cvss3_vector'),
      rating('cvss4_base_score', 'cvss4_vector'),
      rating('cvss_base_score', 'cvss_vector'),
    ],
    hasExploit: isYes(element.text('exploit_available')),
    solution: element.text('cm:compliance-solution') || element.text('solution'),
    seeAlso: element.texts('see_also').join(' '),
  };
}

export const NESSUS_COLUMNS: Columns = [
  ['Plugin ID', 'Plugin'],
  ['Host', 'IP Address', 'DNS Name'],
  ['Risk', 'Severity', 'Risk Factor'],
];

/** The exports of Nessus, Tenable.io and Tenable.sc, whose columns the user chooses. */
export async function* readNessusCsv(rows: AsyncIterable<CsvRow>): AsyncGenerator<ImportRecord> {
  const deaths: ImportRecord[] = [];
  yield* recordsOfRows(rows, (row) => {
    const item = itemOfRow(row);
    deaths.push(...unansweredHostOf(item));
    return { ...readItem(item), at: timeOf(row.cell('lastobserved', 'lastseen', 'lastfound', 'hostend')) };
  });
  yield* deaths;
}

function itemOfRow({ cell }: CsvRow): NessusItem {
  const [host, description] = [cell('host', 'ipaddress', 'dnsname'), cell('description')];
  const auditCheck = /^"(.+?)" ?: \[[A-Z]+\]/.exec(description)?.[1] ?? '';
  return {
    plugin: wholeNumberOf(cell('pluginid', 'plugin')),
    host,
    otherHost: cell('ipaddress') === host ? cell('fqdn', 'dnsname') : cell('ipaddress'),
    port: cell('port'),
    protocol: cell('protocol'),
    service: '',
    severity: cell('risk', 'severity', 'riskfactor'),
    auditCheck,
    title: auditCheck || cell('name', 'pluginname'),
    description: paragraphs(cell('synopsis'), description),
    evidence: cell('pluginoutput', 'plugintext'),
    cve: cvesIn(cell('cve')),
    cwe: cwesIn(cell('xref', 'crossreferences')),
    ratings: [
      {
        score: cell('cvssv30basescore', 'cvssv3basescore', 'cvss3basescore', 'cvssv3'),
        vector: cell('cvssv3vector', 'cvss3vector'),
      },
      {
        score: cell('cvssv40basescore', 'cvssv4basescore', 'cvss4basescore'),
        vector: cell('cvssv4vector', 'cvss4vector'),
      },
      {
        score: cell('cvssv20basescore', 'cvssv2basescore', 'cvssbasescore', 'cvss'),
        vector: cell('cvssv2vector', 'cvssvector'),
      },
    ],
    hasExploit: ['exploit', 'exploitavailable', 'metasploit', 'coreimpact', 'canvas'].some((name) =>
      isYes(cell(name)),
    ),
    solution: cell('solution', 'stepstoremediate'),
    seeAlso: cell('seealso'),
  };
}

function readItem(item: NessusItem): RecordContents {
  const rule = required(item.plugin, 'plugin id');
  const endpoint = { host: hostNamed(item.host), port: portNumbered(item.port) };
  const result = item.severity.toUpperCase();
  const severity =
    severityOfLevel(item.severity) ?? severityOfWord(item.severity) ?? AUDIT_RESULTS.get(result);
  if (result === 'PASSED') return { skipped: 'the check passed' };

  const claims = claimsOf({
    source: SOURCE,
    rule,
    title: item.title,
    description: item.description,
    evidence: item.evidence,
    cve: item.cve,
    cwe: item.cwe,
    ratings: item.ratings,
    hasExploit: item.hasExploit,
    variant: [otherProtocol(item.protocol), item.auditCheck],
    // A scan of a web application has URLs for hosts.
    place: isUrl(item.host) ? placeAt(item.host) : placeOnHost(endpoint.host, endpoint.port, item.otherHost),
    subject: hostSubject(endpoint.host),
    severity: severity ?? unknownSeverity(item.severity),
    remediation: item.solution.replace(/^n\/a$/i, ''),
    references: urlsIn(item.seeAlso),
  });
  // A question mark follows a name that was only looked up by the port's number.
  const isRecognised = item.service !== '' && !item.service.endsWith('?');
  const service = isRecognised ? { service: oneLine(item.service.replace(/^www$/, 'http'), 40) } : {};
  return { claims, observations: openPortAt(endpoint, item.protocol, service) };
}

/** Nessus may list a host that did not answer, and was therefore never scanned. */
function unansweredHostOf({ plugin, host, evidence }: NessusItem): ImportRecord[] {
  const isDead = plugin === PING_PLUGIN && host !== '' && /considered as dead/i.test(evidence);
  return isDead
    ? [{ kind: 'unproven', reason: 'it did not answer', subject: hostSubject(hostNamed(host)) }]
    : [];
}
