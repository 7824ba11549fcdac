import { isUrl } from '../../../scanner/places/location.js';
import type { Confidence } from '../../../shared/contracts/finding.js';
import { JsonCursor } from '../../../shared/readers/json.js';
import { list, object, text } from '../../../shared/readers/loose.js';
import { Spool } from '../../../shared/readers/spool.js';
import type { Text } from '../../../shared/readers/text.js';
import { type XmlElement, xmlElements } from '../../../shared/readers/xml.js';
import { groupBy } from '../../../shared/support/group.js';
import { claimsOf } from './claims.js';
import { cvesIn, cwesIn, labelled, severityOfLevel, textOfHtml, unknownSeverity, urlsIn } from './fields.js';
import { placeAt, type ReportedPlace, siteSubject } from './place.js';
import { dated, type ImportRecord, type RecordContents, recordOf, required } from './record.js';

const SOURCE = 'zap';
const FALSE_POSITIVE = '0';
const CONFIDENCES = new Map<string, Confidence>([
  ['1', 'possible'],
  ['4', 'confirmed'],
]);
const MAX_BODY_LENGTH = 8000;
const NO_SITE: ImportRecord = { kind: 'unfinished', reason: 'ZAP reached no site' };

const instanceShape = {
  uri: text,
  method: text,
  param: text,
  attack: text,
  evidence: text,
  otherinfo: text,
  'request-header': text,
  'request-body': text,
  'response-header': text,
  'response-body': { parse: (body: unknown) => text.parse(body).slice(0, MAX_BODY_LENGTH) },
};
const instanceSchema = object(instanceShape);
type Instance = ReturnType<typeof instanceSchema.parse>;

const alertSchema = object({
  pluginid: text,
  alertRef: text,
  alert: text,
  name: text,
  riskcode: text,
  confidence: text,
  desc: text,
  solution: text,
  reference: text,
  cweid: text,
  tags: list(object({ tag: text })),
  // Before ZAP 2.4, an alert held the fields of its single instance.
  ...instanceShape,
});
type ZapAlert = ReturnType<typeof alertSchema.parse>;

/** A record is an alert, with all of its instances. */
export async function* readZapXml(file: Text): AsyncGenerator<ImportRecord> {
  const selection = { records: ['alerts/alertitem'], containers: ['OWASPZAPReport/site'] };
  let hasSite = false;
  for await (const element of xmlElements(file, selection)) {
    yield dated(rootOf(element).attribute('generated'));
    if (element.name === 'site') {
      hasSite = true;
      yield* scanned(element.attribute('name'));
      continue;
    }
    const alert = alertSchema.parse({ ...fieldsOf(element), tags: element.all('tags/tag').map(fieldsOf) });
    const instances = element
      .all('instances/instance')
      .map((instance) => instanceSchema.parse(fieldsOf(instance)));
    yield recordOf(`line ${element.line}`, () => readAlert(alert, instances));
  }
  if (!hasSite) yield NO_SITE;
}

function rootOf(element: XmlElement): XmlElement {
  return element.parent ? rootOf(element.parent) : element;
}

function fieldsOf({ children }: XmlElement): Record<string, string> {
  const jsonName = (name: string): string => name.replace(/^(request|response)(?=header|body)/, '$1-');
  return Object.fromEntries(children.map((child) => [jsonName(child.name), child.text()]));
}

export async function* readZapJson(file: Text): AsyncGenerator<ImportRecord> {
  const json = new JsonCursor(file);
  // A program that rewrites the file may put its time last.
  const undated = new Spool<ImportRecord>();
  try {
    let [isDated, hasSite] = [false, false];
    for await (const key of json.keys()) {
      if (key === '@generated') {
        isDated = true;
        yield dated(text.parse(await json.value()));
      }
      if (key !== 'site') continue;
      for await (const entry of sitesIn(json)) {
        hasSite = true;
        if (isDated) yield entry;
        else await undated.add(entry);
      }
    }
    await json.end();
    yield* undated.items();
    if (!hasSite) yield NO_SITE;
  } finally {
    await undated.close();
  }
}

async function* sitesIn(json: JsonCursor): AsyncGenerator<ImportRecord> {
  let number = 0;
  for await (const _ of json.items()) {
    for await (const part of json.keys()) {
      if (part === '@name') yield* scanned(text.parse(await json.value()));
      if (part === 'alerts') for await (const _ of json.items()) yield await nextAlert(json, ++number);
    }
  }
}

/** Instance by instance, since with their responses they may add up to more than a record's bound. */
async function nextAlert(json: JsonCursor, number: number): Promise<ImportRecord> {
  const fields = new Map<string, unknown>();
  const instances: Instance[] = [];
  for await (const key of json.keys()) {
    if (key !== 'instances') fields.set(key, await json.value());
    else
      for await (const value of json.values()) instances.push(structuredClone(instanceSchema.parse(value)));
  }
  return recordOf(`alert ${number}`, () =>
    readAlert(alertSchema.parse(Object.fromEntries(fields)), instances),
  );
}

function scanned(site: string): ImportRecord[] {
  return site === '' ? [] : [{ kind: 'scanned', source: SOURCE, subject: siteSubject(placeAt(site)) }];
}

function readAlert(alert: ZapAlert, given: readonly Instance[]): RecordContents {
  const rule = required(alert.alertRef || alert.pluginid, 'plugin id');
  const title = alert.name || alert.alert;
  const severity = severityOfLevel(alert.riskcode) ?? unknownSeverity(alert.riskcode);
  const shared = {
    source: SOURCE,
    rule,
    title,
    severity,
    description: proseOf(alert.desc),
    confidence: CONFIDENCES.get(alert.confidence),
    cve: cvesIn(title, ...alert.tags.map(({ tag }) => tag)),
    cwe: cwesIn(alert.cweid),
    remediation: proseOf(alert.solution),
    references: urlsIn(alert.reference),
  };

  // What an attack showed is a flaw of one page. What ZAP merely saw, such as a missing header, is the site's.
  const located = (given.length > 0 ? given : [alert]).map((instance) => {
    const page = placeAt(instance.uri);
    return { instance, page, place: instance.attack !== '' && severity !== 'info' ? page : siteAround(page) };
  });
  const sorted = located.sort((a, b) => (a.page.location < b.page.location ? -1 : 1));
  const groups = groupBy(sorted, ({ instance, place }) => `${place.location} ${instance.param}`);
  const claims = [...groups.values()].flatMap((group) =>
    group.slice(0, 1).flatMap(({ instance, place }) =>
      claimsOf({
        ...shared,
        // ZAP gives every alert that a person or a script raised the same id.
        variant: rule === '-1' ? [title] : [],
        place,
        subject: siteSubject(place),
        parameter: instance.param,
        places: group.map(({ page }) => page.location),
        evidence: evidenceOf(title, instance),
        exchanges: [{ request: messageOf(instance, 'request'), response: messageOf(instance, 'response') }],
      }),
    ),
  );
  return { claims, skipped: alert.confidence === FALSE_POSITIVE ? 'marked as a false positive' : undefined };
}

function siteAround(page: ReportedPlace): ReportedPlace {
  return isUrl(page.location) ? { ...page, location: new URL('/', page.location).href } : page;
}

/** Some templates wrap each paragraph in `<p>`. In the others, angle brackets are part of the text. */
function proseOf(written: string): string {
  return written.startsWith('<p>') ? textOfHtml(written) : written;
}

function evidenceOf(title: string, { method, uri, attack, evidence, otherinfo }: Instance): string {
  const lines = [`${title}, at ${method || 'GET'} ${uri}`, labelled({ Attack: attack }), evidence, otherinfo];
  return lines.filter(Boolean).join('\n');
}

function messageOf(instance: Instance, side: 'request' | 'response'): string {
  return `${instance[`${side}-header`]}\n\n${instance[`${side}-body`]}`.trim();
}
