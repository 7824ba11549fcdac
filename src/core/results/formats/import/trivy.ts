import { posix } from 'node:path';
import type { Rating } from '../../../shared/cvss.js';
import { JsonCursor } from '../../../shared/readers/json.js';
import { dictionary, object, text, texts } from '../../../shared/readers/loose.js';
import { Spool } from '../../../shared/readers/spool.js';
import type { Text } from '../../../shared/readers/text.js';
import { listSome } from '../../../shared/support/text.js';
import { type Alert, claimsOf, MAX_NAME_LENGTH } from './claims.js';
import { cvesIn, cwesIn, labelled, severityOfWord, unknownSeverity, urlsIn } from './fields.js';
import { placeInFile } from './place.js';
import {
  dated,
  type ImportRecord,
  type RecordContents,
  recordOf,
  required,
  type ScanSubject,
} from './record.js';
import { oneLine } from './scrub.js';

const SOURCE = 'trivy';
const HARD_CODED_CREDENTIALS = 798;
/** Where a report of a cluster lists its resources, from one release to another. */
const RESOURCE_LISTS = ['Resources', 'Findings', 'Vulnerabilities', 'Misconfigurations'];
const NAMING_KEYS = [
  'ArtifactName',
  'ArtifactType',
  'ClusterName',
  'Namespace',
  'Kind',
  'Name',
  'Target',
  'Class',
  'CreatedAt',
];
const NO_FINDING = new Map([
  ['PASS', 'the check passed'],
  ['EXCEPTION', 'an exception covers it'],
  ['not_affected', 'the package is not affected'],
]);

const itemSchema = object({
  Title: text,
  Description: text,
  Severity: text,
  Status: text,
  PrimaryURL: text,
  References: texts,
  VulnerabilityID: text,
  PkgName: text,
  PkgPath: text,
  InstalledVersion: text,
  FixedVersion: text,
  SeveritySource: text,
  CweIDs: texts,
  CVSS: dictionary(
    object({ V2Score: text, V2Vector: text, V3Score: text, V3Vector: text, V40Score: text, V40Vector: text }),
  ),
  ID: text,
  AVDID: text,
  Message: text,
  Resolution: text,
  CauseMetadata: object({ Resource: text, StartLine: text }),
  RuleID: text,
  StartLine: text,
  Match: text,
  Name: text,
  Category: text,
  FilePath: text,
  Link: text,
});
type TrivyItem = ReturnType<typeof itemSchema.parse>;
type AlertDetails = Pick<Alert, 'rule' | 'evidence'> & Partial<Alert> & { line?: string };

const LISTS = new Map<string, (item: TrivyItem) => AlertDetails>([
  ['Vulnerabilities', vulnerability],
  ['Misconfigurations', misconfiguration],
  ['Secrets', secret],
  ['Licenses', licence],
]);

/** The names that a report, a resource or a result gives itself. */
type Names = Map<string, string>;

interface ParsedReport {
  /** For each result, its own names and those around it, outermost first. */
  results: Names[][];
  items: Spool<{ result: number; list: string; value: unknown }>;
  /** The resources of a cluster that could not be scanned. */
  failed: Names[];
}

/** A record is a vulnerability, a misconfiguration, a secret or a licence. */
export async function* readTrivy(file: Text): AsyncGenerator<ImportRecord> {
  const json = new JsonCursor(file);
  const gathered: ParsedReport = { results: [], items: new Spool(), failed: [] };
  try {
    if ((await json.peek()) === '[') await gatherResults(json, gathered, []);
    else await gatherReport(json, gathered, []);
    await json.end();

    const targets = gathered.results.map((names) => targetOf(new Map(names.flatMap((each) => [...each]))));
    yield dated(gathered.results[0]?.[0]?.get('CreatedAt') ?? '');
    const failed = gathered.failed.map((names) => targetOf(names).path);
    if (failed.length > 0)
      yield { kind: 'unfinished', reason: `Trivy could not scan ${listSome(failed, 3) || 'a resource'}` };
    for (const { subject } of targets) yield { kind: 'scanned', source: SOURCE, subject };
    let number = 0;
    for await (const { result, list, value } of gathered.items.items()) {
      const [target, particularsOf] = [targets[result], LISTS.get(list)];
      if (!target || !particularsOf) continue;
      const item = itemSchema.parse(value);
      yield recordOf(`entry ${++number}`, () => readItem(item, particularsOf(item), target));
    }
  } finally {
    await gathered.items.close();
  }
}

async function gatherReport(json: JsonCursor, gathered: ParsedReport, around: Names[]): Promise<void> {
  const names: Names = new Map();
  for await (const key of json.keys()) {
    if (NAMING_KEYS.includes(key)) names.set(key, text.parse(await json.value()));
    else if (key === 'Error' && text.parse(await json.value()) !== '') gathered.failed.push(names);
    else if (key === 'Results') await gatherResults(json, gathered, [...around, names]);
    else if (RESOURCE_LISTS.includes(key))
      for await (const _ of json.items()) await gatherReport(json, gathered, [...around, names]);
  }
}

async function gatherResults(
  json: JsonCursor,
  { results, items }: ParsedReport,
  around: Names[],
): Promise<void> {
  for await (const _ of json.items()) {
    const names: Names = new Map();
    const result = results.push([...around, names]) - 1;
    for await (const list of json.keys()) {
      if (NAMING_KEYS.includes(list)) names.set(list, text.parse(await json.value()));
      else if (LISTS.has(list))
        for await (const value of json.values()) await items.add({ result, list, value });
    }
  }
}

interface TrivyTarget {
  path: string;
  /** Stays the same from one build of an image to the next. */
  subject: ScanSubject;
}

function targetOf(names: Names): TrivyTarget {
  const named = (key: string): string => oneLine(names.get(key) ?? '', MAX_NAME_LENGTH);
  const resource = ['Namespace', 'Kind', 'Name'].map(named).filter(Boolean).join('/');
  const [artifact, target] = [named('ArtifactName') || resource, named('Target')];
  // The packages of an image's system go by "image:tag (alpine 3.9.4)".
  const image = /^(.+) \([^()]*\)$/.exec(target)?.[1];
  const owner = named('ArtifactType') === 'container_image' ? withoutTag(artifact) : artifact;
  const part = image === undefined ? target : `${withoutTag(image)} (system)`;

  const isWhole = artifact === '' || artifact === (image ?? target) || resource.endsWith(`/${target}`);
  return {
    path: isWhole ? resource || target : posix.join(artifact, target),
    subject: { name: [named('ClusterName'), owner, part].filter(Boolean).join(' '), isTarget: false },
  };
}

function withoutTag(image: string): string {
  return image.replace(/@sha256:\w+$/, '').replace(/:[\w.-]+$/, '');
}

function readItem(
  item: TrivyItem,
  { line = '', ...particulars }: AlertDetails,
  target: TrivyTarget,
): RecordContents {
  const severity = item.Severity === 'UNKNOWN' ? 'info' : severityOfWord(item.Severity);
  const claims = claimsOf({
    source: SOURCE,
    place: { ...placeInFile(required(target.path, 'target'), line), identity: target.subject.name },
    subject: target.subject,
    title: item.Title,
    description: item.Description,
    severity: severity ?? unknownSeverity(item.Severity),
    references: urlsIn(item.PrimaryURL, item.Link, ...item.References),
    ...particulars,
  });
  return { claims, skipped: NO_FINDING.get(item.Status) };
}

function vulnerability(item: TrivyItem): AlertDetails {
  const [rule, name] = [
    required(item.VulnerabilityID, 'VulnerabilityID'),
    oneLine(item.PkgName, MAX_NAME_LENGTH),
  ];
  const [version, fixed] = [item.InstalledVersion, item.FixedVersion].map((each) =>
    oneLine(each, MAX_NAME_LENGTH),
  );
  return {
    rule,
    variant: [name, item.PkgPath, item.InstalledVersion],
    title: item.Title ? `${item.Title} (${rule})` : `${rule} in ${name}`,
    component: { name, version: version || null, fixed_version: fixed || null },
    cve: cvesIn(rule),
    cwe: cwesIn(...item.CweIDs),
    ratings: ratingsOf(item),
    evidence: labelled({ Installed: `${name} ${version}`, Path: item.PkgPath }),
    remediation: fixed ? `Upgrade ${name} to ${fixed}.` : '',
  };
}

/** Those of the vendor whose severity Trivy took come first. */
function ratingsOf({ CVSS, SeveritySource }: TrivyItem): Rating[] {
  return [SeveritySource, 'nvd', ...[...CVSS.keys()].sort()].flatMap((vendor) => {
    const given = CVSS.get(vendor);
    const versions = ['V3', 'V40', 'V2'] as const;
    return given
      ? versions.map((each) => ({ score: given[`${each}Score`], vector: given[`${each}Vector`] }))
      : [];
  });
}

function misconfiguration({ AVDID, ID, Message, Resolution, CauseMetadata }: TrivyItem): AlertDetails {
  return {
    rule: required(AVDID || ID, 'ID'),
    // Only the message names the container or the instruction, where one resource has several.
    variant: [CauseMetadata.Resource, Message],
    line: CauseMetadata.StartLine,
    evidence: labelled({ Message, Resource: CauseMetadata.Resource }),
    remediation: Resolution,
  };
}

function secret({ RuleID, StartLine, Match }: TrivyItem): AlertDetails {
  return {
    rule: required(RuleID, 'RuleID'),
    variant: [StartLine],
    line: StartLine,
    cwe: [HARD_CODED_CREDENTIALS],
    evidence: Match,
  };
}

function licence({ Name, Category, PkgName, FilePath }: TrivyItem): AlertDetails {
  return {
    rule: `license-${required(Name, 'Name')}`,
    variant: [PkgName, FilePath],
    title: `${PkgName || FilePath} is under the licence ${Name}`,
    evidence: labelled({ Licence: Name, Category, Package: PkgName, File: FilePath }),
  };
}
