import { siteOf } from '../../../scanner/places/location.js';
import type { Observation, OpenPort } from '../../../shared/contracts/observations.js';
import { scoreOf, severityOfScore } from '../../../shared/cvss.js';
import type { Text } from '../../../shared/readers/text.js';
import { type XmlElement, xmlElements } from '../../../shared/readers/xml.js';
import { type Alert, claimsOf, MAX_NAME_LENGTH } from './claims.js';
import { cvesIn, isYes, severityOfWord, urlsIn } from './fields.js';
import { hostNamed, hostSubject, openPortAt, otherProtocol, placeOnHost, portNumbered } from './place.js';
import {
  type Claim,
  dated,
  type ImportRecord,
  type RecordContents,
  recordOf,
  required,
  type Scanned,
} from './record.js';
import { oneLine } from './scrub.js';

const SOURCE = 'nmap';
const RUNS_SCRIPTS = /\s(?:--?script\b|-s[A-Z]*C|-A\b)/;

type AlertOrigin = Pick<Alert, 'source' | 'place' | 'subject'>;

interface NmapHost {
  name: string;
  address: string;
}

/** A record is a port. Findings come from `vulners` and from the scripts that report a vulnerability's state. */
export async function* readNmap(text: Text): AsyncGenerator<ImportRecord> {
  const portLists: string[] = [];
  const records = ['nmaprun/scaninfo', 'nmaprun/host', 'runstats/finished', 'runstats/hosts'];
  for await (const element of xmlElements(text, { records })) {
    if (element.name === 'scaninfo') portLists.push(element.attribute('services'));
    else if (element.name === 'host') yield* entriesOfHost(element, portLists);
    else if (element.attribute('up') === '0') yield { kind: 'unfinished', reason: 'no host was up' };
    else if (element.attribute('exit') === 'error')
      yield { kind: 'unfinished', reason: 'nmap ended with an error' };
  }
}

function* entriesOfHost(element: XmlElement, portLists: readonly string[]): Generator<ImportRecord> {
  const withType = (path: string, attribute: string, type: RegExp): XmlElement | undefined =>
    element.all(path).find((child) => type.test(child.attribute(attribute)));
  const address = withType('address', 'addrtype', /^ipv[46]$/)?.attribute('addr') ?? '';
  const host = {
    name: withType('hostnames/hostname', 'type', /^user$/)?.attribute('name') || address,
    address,
  };

  yield dated(element.attribute('endtime'), element.parent?.attribute('start') ?? '');
  for (const port of element.all('ports/port'))
    yield recordOf(`line ${port.line}`, () => readPort(port, host));
  if (host.name === '' || element.first('status')?.attribute('state') === 'down') return;

  yield {
    kind: 'extra',
    claims: element
      .all('hostscript/script')
      .flatMap((script) => claimsOfScript(script, originOn(host, undefined))),
    observations: [sweepOf(element, host)],
  };
  const subject = hostSubject(hostNamed(host.name));
  yield { kind: 'scanned', source: SOURCE, subject, reaches: reachOf(element, portLists) };
  if (isYes(element.attribute('timedout'))) yield { kind: 'unfinished', reason: 'it timed out', subject };
}

/** Only scripts make findings, and only on the ports that answered. */
function reachOf(host: XmlElement, portLists: readonly string[]): Scanned['reaches'] {
  const ranScripts = RUNS_SCRIPTS.test(host.parent?.attribute('args') ?? '');
  const answered = new Set(
    host
      .all('ports/port')
      .filter((port) => !stateOf(port).includes('filtered'))
      .map((port) => Number(port.attribute('portid'))),
  );
  const isAnyFiltered = countOf(host, /filtered/) > 0;
  return ({ location }) => {
    const port = siteOf(location)?.port;
    if (!ranScripts) return false;
    return port === undefined || answered.has(port) || (!isAnyFiltered && isListed(port, portLists));
  };
}

function isListed(port: number, portLists: readonly string[]): boolean {
  return portLists
    .flatMap((list) => list.split(','))
    .map((span) => span.split('-').map(Number))
    .some(([first = 0, last = first]) => port >= first && port <= last);
}

function readPort(element: XmlElement, host: NmapHost): RecordContents {
  const state = oneLine(required(stateOf(element), 'state'), 30);
  if (state !== 'open') return { skipped: `the port is ${state}` };
  const [port, protocol] = [portNumbered(element.attribute('portid')), element.attribute('protocol')];
  if (port === undefined) return { skipped: 'port 0 cannot be connected to' };

  const where = { ...originOn(host, port), variant: [otherProtocol(protocol)] };
  return {
    observations: openPortAt({ host: hostNamed(host.name), port }, protocol, serviceOf(element)),
    claims: element.all('script').flatMap((script) => claimsOfScript(script, where)),
  };
}

function serviceOf(port: XmlElement): Partial<OpenPort> {
  const service = port.first('service');
  // Without -sV, nmap only looks the name up by the port's number.
  if (!service || service.attribute('method') === 'table') return {};
  const said = (name: string): string | null => oneLine(service.attribute(name), MAX_NAME_LENGTH) || null;
  return {
    service: said('name') ?? 'unknown',
    product: said('product'),
    version: said('version'),
    tls: said('tunnel') === 'ssl',
  };
}

function sweepOf(element: XmlElement, { name, address }: NmapHost): Observation {
  const data = {
    host: hostNamed(name),
    address: hostNamed(address || name),
    open: countOf(element, /^open$/),
    closed: countOf(element, /^closed$/),
    filtered: countOf(element, /filtered/),
    untested: 0,
    filtered_ports: null,
    unreliable: false,
  };
  return { kind: 'host', data };
}

function countOf(host: XmlElement, state: RegExp): number {
  const unlisted = host
    .all('ports/extraports')
    .filter((group) => state.test(group.attribute('state')))
    .reduce((sum, group) => sum + Number(/^\d{1,6}$/.exec(group.attribute('count')) ?? 0), 0);
  return unlisted + host.all('ports/port').filter((port) => state.test(stateOf(port))).length;
}

function stateOf(port: XmlElement): string {
  return port.first('state')?.attribute('state') ?? '';
}

function originOn({ name, address }: NmapHost, port: number | undefined): AlertOrigin {
  const host = hostNamed(name);
  return { source: SOURCE, place: placeOnHost(host, port, address), subject: hostSubject(host) };
}

function claimsOfScript(script: XmlElement, where: AlertOrigin): Claim[] {
  const rule = script.attribute('id');
  const alerts = script
    .all('table')
    .flatMap((table) => (rule === 'vulners' ? matchesOfVersion(table) : vulnerabilityIn(table, script)));
  return alerts.flatMap((alert) => claimsOf({ rule, ...where, ...alert }));
}

type AlertDetails = Omit<Alert, keyof AlertOrigin | 'rule'>;

/** `vulners` lists the CVEs of a CPE, among exploits and vendors' advisories that repeat them. */
function matchesOfVersion(table: XmlElement): AlertDetails[] {
  const product = oneLine(table.attribute('key'), MAX_NAME_LENGTH);
  const [, , , name = product, version] = product.split(':');
  return table.all('table').flatMap((match) => {
    const [id, score] = [valueIn(match, 'id'), valueIn(match, 'cvss')];
    if (!/^CVE-/i.test(id) || cvesIn(id).length === 0) return [];
    return {
      title: `${id} in ${name} ${version ?? ''}`,
      description: `The version of ${name} that nmap recognised is listed as affected by ${id}.`,
      severity: severityOfScore(scoreOf(score)) ?? 'info',
      confidence: 'possible',
      component: { name, version: version ?? null, fixed_version: null },
      cve: cvesIn(id),
      ratings: [{ score, vector: '' }],
      hasExploit: isYes(valueIn(match, 'is_exploit')),
      evidence: `The vulners script matched ${product}.`,
    };
  });
}

/** The table that nmap's `vulns` library writes for each vulnerability that a script tests. */
function vulnerabilityIn(table: XmlElement, script: XmlElement): AlertDetails[] {
  const state = valueIn(table, 'state');
  if (!/^(?:LIKELY )?VULNERABLE/.test(state)) return [];
  const listed = (key: string): string[] => keyed(table, 'table', key)?.texts('elem') ?? [];
  const output = script.attribute('output');
  const ratings = listed('scores').map((rating) => {
    const [score = ''] = rating.split(' ');
    return { score, vector: /AV:[^)\s]+/.exec(rating)?.[0] ?? '' };
  });
  const risk = severityOfWord(/Risk factor: (\w+)/.exec(output)?.[1] ?? '');
  const told: AlertDetails = {
    variant: [table.attribute('key').replace(/^NMAP-\d+$/, '')],
    title: valueIn(table, 'title'),
    description: listed('description').join('\n'),
    severity: risk ?? severityOfScore(scoreOf(ratings[0]?.score ?? '')) ?? 'medium',
    confidence: state.startsWith('LIKELY') ? 'possible' : 'likely',
    cve: cvesIn(table.attribute('key'), ...listed('ids')),
    ratings,
    evidence: output,
    references: urlsIn(...listed('refs')),
  };
  return [told];
}

function keyed(table: XmlElement, name: string, key: string): XmlElement | undefined {
  return table.all(name).find((child) => child.attribute('key') === key);
}

function valueIn(table: XmlElement, key: string): string {
  return keyed(table, 'elem', key)?.text() ?? '';
}
