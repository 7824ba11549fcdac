import { createHash } from 'node:crypto';
import { isUrl } from '../../../scanner/places/location.js';
import type { Evidence, Finding } from '../../../shared/contracts/finding.js';
import type { Report } from '../../../shared/contracts/report.js';
import { truncate } from '../../../shared/support/text.js';
import { VERSION } from '../../../shared/support/version.js';
import { markdownCodeBlock, markdownProse, printableLines } from './common/escape.js';
import { jsonPieces, LazyList } from './common/json-stream.js';
import {
  capitalised,
  isComplete,
  PRODUCT,
  periodOf,
  type Statement,
  statementsOf,
  toSeconds,
} from './common/statements.js';
import { detailsOf, isResolved, isWebLink, messageOfFinding } from './common/wording.js';

const SCHEMA_VERSION = '15.2.1';
const TOOL = { id: 'parapet', name: PRODUCT, version: VERSION, vendor: { name: PRODUCT } };
const MAX_NAME_LENGTH = 255;
const MAX_SOLUTION_LENGTH = 7000;
const MAX_PARAGRAPH_LENGTH = 100_000;
const WARNINGS: Statement['topic'][] = ['incomplete', 'withheld', 'gap'];

/** The base metrics of CVSS 2 and 3. The schema refuses the whole report over any vector that it does not know. */
const CVSS_BASE_VECTORS = [
  /AV:[NAL]\/AC:[LMH]\/Au:[MSN]\/C:[NPC]\/I:[NPC]\/A:[NPC]/,
  /^CVSS:3\.[01]\/AV:[NALP]\/AC:[LH]\/PR:[NLH]\/UI:[NR]\/S:[UC]\/C:[NLH]\/I:[NLH]\/A:[NLH]/,
];

/** GitLab takes a finding that is left out as no longer detected, so only resolved ones are. */
export function* reportAsGitlab(report: Report): Generator<string> {
  const { start, end } = periodOf(report.scan);
  const requested = report.urls.filter(({ status }) => status !== null);
  yield* jsonPieces({
    version: SCHEMA_VERSION,
    scan: {
      type: 'dast',
      status: isComplete(report) ? 'success' : 'failure',
      start_time: toSeconds(start),
      end_time: toSeconds(end),
      analyzer: TOOL,
      scanner: TOOL,
      messages: statementsOf(report).map(({ topic, text }) => ({
        level: WARNINGS.includes(topic) ? 'warn' : 'info',
        value: text,
      })),
      scanned_resources: new LazyList(requested, ({ method, url }) => ({ method, url, type: 'url' })),
    },
    vulnerabilities: new LazyList(
      report.findings.filter((finding) => !isResolved(finding)),
      vulnerabilityOf,
    ),
  });
  yield '\n';
}

function vulnerabilityOf(finding: Finding): object {
  const { location, evidence, parameter } = finding;
  const url = isUrl(location) ? new URL(location) : undefined;
  const exchange = url && exchangeOf(evidence, url);
  const vector = CVSS_BASE_VECTORS.flatMap((pattern) => pattern.exec(finding.cvss_vector ?? '') ?? [])[0];
  const falsePositive = { type: 'flagged-as-likely-false-positive', origin: PRODUCT, description: 'Triaged' };
  return {
    id: uuidOf(finding.fingerprint),
    name: truncate(finding.title, MAX_NAME_LENGTH),
    description: descriptionOf(finding),
    severity: capitalised(finding.severity),
    solution: truncate(markdownProse(finding.remediation), MAX_SOLUTION_LENGTH),
    identifiers: identifiersOf(finding),
    cvss_vectors: vector && [{ vendor: 'unknown', vector }],
    links: finding.references.filter(isWebLink).map((link) => ({ url: link })),
    details: Object.fromEntries(
      detailsOf(finding).map(([name, value]) => [name, { name, type: 'text', value }]),
    ),
    flags: finding.status === 'false_positive' ? [falsePositive] : undefined,
    evidence: { summary: evidence.summary, ...exchange },
    location: {
      hostname: url?.origin ?? location,
      path: url?.pathname ?? '',
      method: exchange?.request.method ?? '',
      param: parameter ?? '',
    },
  };
}

function descriptionOf(finding: Finding): string {
  const { command } = finding.evidence;
  const paragraphs = [finding.description, messageOfFinding(finding)].map((text) =>
    markdownProse(truncate(text, MAX_PARAGRAPH_LENGTH)),
  );
  if (command) paragraphs.push(markdownCodeBlock(truncate(printableLines(command), MAX_PARAGRAPH_LENGTH)));
  return paragraphs.filter(Boolean).join('\n\n');
}

/** The fingerprint leads, so that the same check and path on two hosts stay two vulnerabilities. */
function identifiersOf({ check, fingerprint, cve, cwe }: Finding): object[] {
  return [
    { type: 'parapet', name: `${PRODUCT} ${check}`, value: fingerprint },
    ...cve.map((id) => ({
      type: 'cve',
      name: id,
      value: id,
      url: `https://www.cve.org/CVERecord?${new URLSearchParams({ id })}`,
    })),
    ...cwe.map((id) => ({
      type: 'cwe',
      name: `CWE-${id}`,
      value: String(id),
      url: `https://cwe.mitre.org/data/definitions/${id}.html`,
    })),
  ];
}

interface HttpMessage {
  headers: { name: string; value: string }[];
  body: string;
}

interface HttpExchange {
  request: HttpMessage & { method: string; url: string };
  response: (HttpMessage & { status_code: number; reason_phrase: string }) | undefined;
}

/** The first exchange, if it is HTTP. */
function exchangeOf({ exchanges: [first] }: Evidence, location: URL): HttpExchange | undefined {
  const [, method, target] = /^([A-Z]+) (\S+) HTTP\//.exec(first?.request ?? '') ?? [];
  if (!first || !method || !target) return undefined;
  const [, status, phrase = ''] = /^HTTP\/\S+ (\d{3}) ?([^\r\n]*)/.exec(first.response) ?? [];
  const url = target.startsWith('/') ? location.origin + target : target;
  return {
    request: { method, url, ...httpMessageOf(first.request) },
    response: status
      ? { status_code: Number(status), reason_phrase: phrase, ...httpMessageOf(first.response) }
      : undefined,
  };
}

function httpMessageOf(text: string): HttpMessage {
  const [head = '', ...body] = text.split(/\r?\n\r?\n/);
  const headers = [...head.matchAll(/\n([^:\s]+): ?(.*)/g)].map(([, name = '', value = '']) => ({
    name,
    value,
  }));
  return { headers, body: body.join('\n\n') };
}

/** Version 8, which is for UUIDs made from a hash of one's own. */
function uuidOf(fingerprint: string): string {
  const digest = createHash('sha256').update(fingerprint).digest('hex');
  return digest.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
}
