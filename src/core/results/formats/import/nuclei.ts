import { JsonCursor, parseJsonLine } from '../../../shared/readers/json.js';
import { object, text, texts } from '../../../shared/readers/loose.js';
import { cutShort } from '../../../shared/readers/problems.js';
import { linesOf, type Text } from '../../../shared/readers/text.js';
import { memoized } from '../../../shared/support/memo.js';
import { isRecord } from '../../../shared/support/objects.js';
import { claimsOf } from './claims.js';
import { cvesIn, cwesIn, labelled, severityOfWord, unknownSeverity, urlsIn } from './fields.js';
import {
  hostNamed,
  hostSubject,
  placeAt,
  placeInFile,
  placeOnHost,
  portNumbered,
  type ReportedPlace,
} from './place.js';
import { BadRecord, dated, type ImportRecord, type RecordContents, recordOf, required } from './record.js';

const SOURCE = 'nuclei';
/** Templates with these tags extract the very secret that they found. */
const FINDS_SECRETS = /^(?:tokens?|keys?|secrets?|creds?|credentials?|password|default-logins?|api-?key)$/;
const WITHHELD = 'withheld, as it may be a secret';

const resultSchema = object({
  templateid: text,
  templateurl: text,
  info: object({
    name: text,
    description: text,
    impact: text,
    remediation: text,
    severity: text,
    tags: texts,
    reference: texts,
    classification: object({ 'cve-id': texts, 'cwe-id': texts, 'cvss-score': text, 'cvss-metrics': text }),
  }),
  type: text,
  host: text,
  port: text,
  ip: text,
  matchedat: text,
  matched: text,
  matchername: text,
  matcherstatus: text,
  extractorname: text,
  extractedresults: texts,
  fuzzingparameter: text,
  request: text,
  response: text,
  curlcommand: text,
  error: text,
  timestamp: text,
});
type NucleiResult = ReturnType<typeof resultSchema.parse>;

/** One result a line, where a bad line costs only itself. */
export async function* readNucleiLines(file: Text): AsyncGenerator<ImportRecord> {
  let number = 0;
  for await (const line of linesOf(file)) {
    number++;
    if (line.trim() === '') continue;
    const value = parseJsonLine(line);
    if (value === undefined && !line.endsWith('\n')) throw cutShort(`inside line ${number}`);
    yield* entriesOf(value, `line ${number}`);
  }
}

/** A list of results, or results one after another as `jq` prints them. */
export async function* readNucleiJson(file: Text): AsyncGenerator<ImportRecord> {
  const json = new JsonCursor(file);
  let number = 0;
  while (await json.peek())
    for await (const value of json.values()) yield* entriesOf(value, `result ${++number}`);
}

/** Releases spell the same keys `templateID`, `template-id` and `matcher_name`. */
const plainKeyOf = memoized((key) => key.toLowerCase().replace(/[-_]/g, ''), 100);

function* entriesOf(value: unknown, label: string): Generator<ImportRecord> {
  const fields = Object.entries(isRecord(value) ? value : {});
  const result = resultSchema.parse(
    Object.fromEntries(fields.map(([key, field]) => [plainKeyOf(key), field])),
  );
  yield dated(result.timestamp);
  yield recordOf(label, () => {
    if (!isRecord(value)) throw new BadRecord('it is not a JSON object');
    return result.matcherstatus === 'false' ? { skipped: 'the template did not match' } : readResult(result);
  });

  if (result.matcherstatus !== 'false' || result.host === '') return;
  const subject = hostSubject(hostNamed(result.host));
  yield result.error
    ? { kind: 'unfinished', reason: 'a template failed on it', subject }
    : { kind: 'scanned', source: SOURCE, subject };
}

function readResult(result: NucleiResult): RecordContents {
  const {
    info,
    info: { classification },
  } = result;
  const rule = required(result.templateid, 'template id');
  const place = placeOf(result);
  const matcher = result.matchername || result.extractorname;
  const isSecret = info.tags.flatMap((tags) => tags.split(',')).some((tag) => FINDS_SECRETS.test(tag.trim()));
  const extracted = result.extractedresults.join(', ');
  const severity = info.severity === 'unknown' ? 'info' : severityOfWord(info.severity);
  const claims = claimsOf({
    source: SOURCE,
    rule,
    variant: [matcher],
    place,
    subject: place.endpoint
      ? hostSubject(hostNamed(result.host || place.endpoint.host))
      : { name: place.location, isTarget: false },
    parameter: result.fuzzingparameter,
    title: matcher ? `${info.name || rule}: ${matcher}` : info.name,
    description: `${info.description}\n\n${info.impact}`,
    severity: severity ?? unknownSeverity(info.severity),
    cve: cvesIn(rule, ...classification['cve-id']),
    cwe: cwesIn(...classification['cwe-id']),
    ratings: [{ score: classification['cvss-score'], vector: classification['cvss-metrics'] }],
    evidence: labelled({
      Template: rule,
      Matched: place.location,
      Extracted: isSecret && extracted ? WITHHELD : extracted,
    }),
    exchanges: [{ request: result.request, response: isSecret ? '' : result.response }],
    command: result.curlcommand,
    remediation: info.remediation,
    references: urlsIn(...info.reference, result.templateurl),
  });
  return { claims };
}

function placeOf({ type, matchedat, matched, host, port, ip }: NucleiResult): ReportedPlace {
  const written = required(matchedat || matched || host, 'location');
  if (type === 'file') return placeInFile(written, '');
  const place = placeAt(written, ip);
  const lacksPort = place.endpoint && place.endpoint.port === undefined && type !== 'dns';
  return lacksPort ? placeOnHost(hostNamed(written), portNumbered(port), ip) : place;
}
