import { unescape as percentDecode } from 'node:querystring';
import { keyOf } from '../../../platform/store/sql.js';
import { isUrl } from '../../../scanner/places/location.js';
import { OWN_SOURCE, type Severity } from '../../../shared/contracts/finding.js';
import { bestRating, severityOfScore } from '../../../shared/cvss.js';
import { JsonCursor } from '../../../shared/readers/json.js';
import { text } from '../../../shared/readers/loose.js';
import { BadFile } from '../../../shared/readers/problems.js';
import { Spool } from '../../../shared/readers/spool.js';
import type { Text } from '../../../shared/readers/text.js';
import { isRecord } from '../../../shared/support/objects.js';
import { compareNaturally, detach } from '../../../shared/support/text.js';
import { claimsOf } from './claims.js';
import { cvesIn, cwesIn, paragraphs, severityOfWord, urlsIn } from './fields.js';
import { readFinding } from './parapet.js';
import { placeAt, placeInFile, type ReportedPlace, siteSubject } from './place.js';
import {
  dated,
  type ImportRecord,
  type RecordContents,
  recordOf,
  required,
  type ScanSubject,
} from './record.js';
import {
  artifactSchema,
  NO_RULE,
  type Rule,
  resultSchema,
  runSchema,
  type SarifResult,
  type SarifRun,
} from './sarif-schema.js';
import { oneLine } from './scrub.js';

const RUN_KEYS = ['tool', 'invocations', 'versionControlProvenance', 'automationDetails'];
const NOWHERE = '(no location)';
const LINK_TO_LOCATION = /\[([^[\]]*)\]\(\d+\)/g;
const LEVELS = new Map<string, Severity>([
  ['error', 'high'],
  ['warning', 'medium'],
  ['note', 'low'],
  ['none', 'info'],
]);
/** The code that such a rule quotes is the secret itself. */
const FINDS_SECRETS =
  /secret|credential|password|api.?key|private.?key|token|leaks|trufflehog|CWE-(?:259|321|798)\b/i;

/** A record is a result. Each run's tool is a source of its own. */
export async function* readSarif(file: Text): AsyncGenerator<ImportRecord> {
  const json = new JsonCursor(file);
  let runs = 0;
  for await (const key of json.keys()) {
    if (key === 'version') assertVersion(text.parse(await json.value()));
    if (key === 'runs') for await (const _ of json.items()) yield* readRun(json, ++runs);
  }
  await json.end();
  if (runs === 0) yield { kind: 'unfinished', reason: 'it holds no run of any tool' };
}

function assertVersion(version: string): void {
  if (version.startsWith('1.')) throw new BadFile('it is SARIF 1, and only SARIF 2 is read');
}

async function* readRun(json: JsonCursor, runNumber: number): AsyncGenerator<ImportRecord> {
  const results = new Spool<unknown>();
  try {
    const parts = new Map<string, unknown>();
    const artifacts: string[] = [];
    let hasResults = false;
    for await (const key of json.keys()) {
      if (RUN_KEYS.includes(key)) parts.set(key, await json.value());
      if (key === 'artifacts')
        for await (const value of json.values()) artifacts.push(artifactSchema.parse(value).location.uri);
      if (key !== 'results') continue;
      // A tool that could not run has no list of results, not even an empty one.
      hasResults = (await json.peek()) === '[';
      for await (const value of json.values()) await results.add(value);
    }

    const run = new RunReader(runSchema.parse(Object.fromEntries(parts)), artifacts);
    yield dated(...run.times);
    if (!hasResults || run.hasFailed) yield { kind: 'unfinished', reason: `the run of ${run.source} failed` };
    else if (run.isPartial) yield { kind: 'unfinished', reason: `the run of ${run.source} is incomplete` };
    if (run.isOwn) yield { kind: 'unproven', reason: "Parapet's SARIF does not show which checks ran" };
    for (const subject of run.subjects()) yield { kind: 'scanned', source: run.source, subject };
    for await (const value of results.items()) run.note(resultSchema.parse(value));
    let number = 0;
    for await (const value of results.items()) {
      const label = `${runNumber > 1 ? `run ${runNumber} ` : ''}result ${++number}`;
      const result = resultSchema.parse(value);
      yield recordOf(label, () => (run.isOwn ? run.readOwn(result, value) : run.read(result)));
    }
  } finally {
    await results.close();
  }
}

interface Located {
  ruleId: string;
  rule: Rule;
  place: ReportedPlace;
  /** Shared by results that neither the tool's fingerprints nor their code tell apart. */
  likeness: string;
  /** Orders the results that share a `likeness`. */
  position: string;
  snippet: string;
}

class RunReader {
  readonly source: string;
  readonly hasFailed: boolean;
  private readonly repository: string;
  private readonly rules: Map<string, Rule>;
  private readonly positions = new Map<string, string[]>();
  private readonly ordinals = new Map<string, Map<string, number>>();

  constructor(
    private readonly run: SarifRun,
    private readonly artifacts: readonly string[],
  ) {
    const { driver, extensions } = run.tool;
    this.source = oneLine(driver.name, 60).toLowerCase().replaceAll(' ', '-') || 'sarif';
    this.hasFailed = run.invocations.some(({ executionSuccessful }) => executionSuccessful === 'false');
    this.repository = (run.versionControlProvenance[0]?.repositoryUri ?? '').replace(/\/\/[^/]*@/, '//');
    this.rules = new Map(
      [...extensions, driver].flatMap(({ rules }) => rules.map((rule) => [rule.id, rule])),
    );
  }

  get times(): string[] {
    return this.run.invocations.flatMap(({ endTimeUtc, startTimeUtc }) => [endTimeUtc, startTimeUtc]);
  }

  get isOwn(): boolean {
    return this.source === OWN_SOURCE;
  }

  /** Our own export marks a scan with gaps by a notification alone. */
  get isPartial(): boolean {
    const notifications = this.run.invocations.flatMap((invocation) => invocation.toolExecutionNotifications);
    return this.isOwn && notifications.some(({ descriptor }) => descriptor.id === 'incomplete');
  }

  /** What the run shows that it analysed, whether or not it found anything there. */
  subjects(): ScanSubject[] {
    const places = this.repository
      ? [placeOf('', '')]
      : this.artifacts.filter(Boolean).map((uri) => placeOf(uri, ''));
    return places.map((place) => this.subjectOf(place));
  }

  /** Takes note of every result before any is read, so that look-alikes are numbered by position and not by order. */
  note(result: SarifResult): void {
    const { likeness, position } = this.locate(result);
    const known = this.positions.get(likeness);
    if (known) known.push(position);
    else this.positions.set(likeness, [position]);
  }

  read(result: SarifResult): RecordContents {
    if (['pass', 'notApplicable'].includes(result.kind))
      return { skipped: 'the check passed or did not apply' };
    if (result.baselineState === 'absent') return { skipped: 'the tool no longer finds it' };

    const { ruleId, rule, place, likeness, position, snippet } = this.locate(result);
    const message = messageOf(result, rule);
    const tags = [result, rule].flatMap(({ properties }) => [...properties.tags, ...properties.cwe]);
    const taxa = [...result.taxa, ...rule.relationships.map(({ target }) => target)];
    const weaknesses = taxa.filter(({ id, toolComponent }) => /^cwe/i.test(toolComponent.name || id));
    const cwe = cwesIn(...tags.filter((tag) => /cwe/i.test(tag)), ...weaknesses.map(({ id }) => id));
    const isSecret = FINDS_SECRETS.test(
      [this.source, ruleId, rule.name, ...tags, ...cwe.map((id) => `CWE-${id}`)].join(' '),
    );
    const ratings = [result, rule]
      .flatMap(({ properties: given }) => [
        given['security-severity'],
        given.cvssv3_baseScore,
        given.cvssv2_score,
      ])
      .map((score) => ({ score, vector: '' }));

    const claims = claimsOf({
      source: this.source,
      rule: ruleId || required(message && 'no-rule', 'rule and no message'),
      variant: [place.endpoint ? '' : this.repository, likeness, this.ordinalOf(likeness, position)],
      place,
      subject: this.subjectOf(place),
      title: rule.shortDescription.text || rule.name,
      description: rule.fullDescription.text || rule.shortDescription.text,
      severity: severityOfScore(bestRating(ratings).score) ?? severityOf(result, rule),
      confidence:
        ['review', 'open'].includes(result.kind) || rule.properties.precision === 'low'
          ? 'possible'
          : 'likely',
      cve: cvesIn(ruleId),
      cwe,
      ratings,
      evidence: paragraphs(message, isSecret ? '' : snippet),
      remediation: rule.help.text || rule.help.markdown,
      references: urlsIn(rule.helpUri),
    });
    const isSuppressed =
      result.suppressions.length > 0 &&
      result.suppressions.every(({ status }) => ['', 'accepted'].includes(status));
    return { claims, skipped: isSuppressed ? 'suppressed' : undefined };
  }

  /** Our own export holds each finding's fields as the properties of its result. */
  readOwn(result: SarifResult, written: unknown): RecordContents {
    const fields = isRecord(written) && isRecord(written.properties) ? written.properties : {};
    const rule = this.ruleOf(result);
    return readFinding({
      ...fields,
      fingerprint: result.partialFingerprints.get('primaryLocationLineHash') ?? '',
      description: rule.fullDescription.text,
      evidence: { summary: messageOf(result, rule), exchanges: [], command: fields.command ?? null },
    });
  }

  private locate(result: SarifResult): Located {
    const rule = this.ruleOf(result);
    const ruleId = result.ruleId || result.rule.id || rule.id;
    const [location] = result.locations;
    const { artifactLocation: artifact, region } = location?.physicalLocation ?? {};
    const logical = location?.logicalLocations[0];
    const uri = artifact?.uri || at(this.artifacts, artifact?.index ?? '') || result.webRequest.target;
    const place = placeOf(uri || logical?.fullyQualifiedName || logical?.name || '', region?.startLine ?? '');

    // Lines move whenever code is added above, so they count only where the tool gives nothing steadier.
    const start = `${region?.startLine ?? ''}:${region?.startColumn ?? ''}`;
    const snippet = region?.snippet.text ?? '';
    const marks = marksOf(result);
    const anchor = marks || oneLine(snippet, 1000) || start;
    return {
      ruleId,
      rule,
      place,
      likeness: keyOf(ruleId, place.identity ?? place.location.replace(/\?.*/s, ''), anchor),
      position: detach(`${start} ${keyOf(messageOf(result, rule), place.location).slice(0, 8)}`),
      snippet,
    };
  }

  private ordinalOf(likeness: string, position: string): number {
    const positions = this.positions.get(likeness) ?? [];
    if (positions.length < 2) return 0;
    if (!this.ordinals.has(likeness)) {
      const inOrder = [...new Set(positions)].sort(compareNaturally);
      this.ordinals.set(likeness, new Map(inOrder.map((each, ordinal) => [each, ordinal])));
    }
    return this.ordinals.get(likeness)?.get(position) ?? 0;
  }

  private ruleOf({ ruleId, ruleIndex, rule }: SarifResult): Rule {
    const { driver, extensions } = this.run.tool;
    const { rules } = at(extensions, rule.toolComponent.index) ?? driver;
    return this.rules.get(ruleId || rule.id) ?? at(rules, rule.index || ruleIndex) ?? NO_RULE;
  }

  private subjectOf(place: ReportedPlace): ScanSubject {
    if (place.endpoint) return siteSubject(place);
    if (!this.repository) return { name: place.identity ?? place.location, isTarget: false };
    // Up to its last slash, the id names the kind of analysis; the rest names this run of it.
    const { id } = this.run.automationDetails;
    const category = id.slice(0, id.lastIndexOf('/') + 1);
    return { name: `${this.repository} ${category}`.trim(), isTarget: true };
  }
}

function placeOf(uri: string, line: string): ReportedPlace {
  if (isUrl(uri)) return placeAt(uri);
  const path = uri.replace(/^file:\/*(?=[a-z]:|\/)/i, '').replaceAll('\\', '/');
  return placeInFile(percentDecode(path) || NOWHERE, line);
}

/** The tool's own fingerprints of a result, which need not be unique. Some are a sentence in place of one. */
function marksOf({ fingerprints, partialFingerprints }: SarifResult): string {
  const marks = [...(fingerprints.size > 0 ? fingerprints : partialFingerprints)];
  return marks
    .filter(([, mark]) => /^\S+$/.test(mark))
    .map(([name, mark]) => `${name}=${mark}`)
    .sort()
    .join();
}

function messageOf({ message }: SarifResult, rule: Rule): string {
  const template = message.text || message.markdown || rule.messageStrings.get(message.id)?.text || '';
  return template
    .replace(/\{(\d+)\}/g, (whole, index: string) => at(message.arguments, index) ?? whole)
    .replace(LINK_TO_LOCATION, '$1');
}

function severityOf(result: SarifResult, rule: Rule): Severity {
  const isFailure = ['', 'fail'].includes(result.kind);
  const level = result.level || (isFailure ? rule.defaultConfiguration.level : 'none');
  return severityOfWord(result.properties.severity) ?? LEVELS.get(level.toLowerCase()) ?? 'medium';
}

function at<Item>(items: readonly Item[], index: string): Item | undefined {
  return index === '' ? undefined : items[Number(index)];
}
