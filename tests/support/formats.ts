import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { execa } from 'execa';
import { DomUtils, parseDocument } from 'htmlparser2';
import { SaxesParser } from 'saxes';
import { expect } from 'vitest';
import { fromBufferPromise } from 'yauzl';
import { withStore } from '../../src/core/api/open-store.js';
import { renderReport } from '../../src/core/results/formats/export/render.js';
import { sourcesIn } from '../../src/core/results/reports/download.js';
import type { ReportFormat } from '../../src/core/shared/catalogue/formats.js';
import { BLANK_DRAFT, type Draft } from '../../src/core/shared/contracts/draft.js';
import { type Report, reportSchema } from '../../src/core/shared/contracts/report.js';
import { Cli } from './cli.js';
import { lacks } from './programs.js';

const SCHEMAS = join(process.env.PARAPET_SAMPLES ?? '/nonexistent', 'schemas');
const hasSchemas = existsSync(SCHEMAS);
if (!hasSchemas) console.warn('Not validating against the published schemas, which PARAPET_SAMPLES names');

const validateSarif = hasSchemas
  ? addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(
      JSON.parse(readFileSync(join(SCHEMAS, 'sarif-schema-2.1.0.json'), 'utf8')),
    )
  : undefined;

export async function demoReport(): Promise<Report> {
  return reportSchema.parse(await new Cli().json(['demo']));
}

export function rendered(report: Report, format: ReportFormat, draft: Draft = BLANK_DRAFT): Promise<Buffer> {
  return withStore(async ({ db }) => {
    const chunks: Buffer[] = [];
    const sources = { ...sourcesIn(db), draft: async () => draft };
    for await (const piece of renderReport(sources, report, format)) chunks.push(Buffer.from(piece));
    return Buffer.concat(chunks);
  });
}

export async function textOfPdf(pdf: Buffer, ...options: string[]): Promise<string> {
  const { stdout, stderr } = await execa('pdftotext', [...options, '-', '-'], { input: pdf });
  expect(stderr).toBe('');
  return stdout;
}

export async function partsOfDocx(docx: Buffer): Promise<Map<string, string>> {
  const [zip, parts] = [await fromBufferPromise(docx), new Map<string, string>()];
  for await (const entry of zip.eachEntry())
    parts.set(entry.fileName, await text(await zip.openReadStreamPromise(entry)));
  return parts;
}

/** Its body on one line. Fails if any part is not well-formed. */
export async function textOfDocx(docx: Buffer): Promise<string> {
  let words = '';
  for (const [name, xml] of await partsOfDocx(docx)) {
    const parser = new SaxesParser();
    if (name === 'word/document.xml') parser.on('text', (piece) => (words += `${piece} `));
    if (/\.(?:xml|rels)$/.test(name)) parser.write(xml).close();
  }
  return words.replace(/\s+/g, ' ');
}

/** Checks the schema and what GitHub code scanning asks beyond it, and gives the first run. */
export function sarifRunOf(source: Buffer | string): any {
  const log = JSON.parse(String(source));
  validateSarif?.(log);
  expect(validateSarif?.errors ?? []).toEqual([]);
  expect(log).toMatchObject({ $schema: expect.stringContaining('sarif'), version: '2.1.0' });

  const [run] = log.runs;
  const { name, rules } = run.tool.driver;
  expect([name, run.automationDetails.id]).toEqual(['Parapet', expect.stringMatching(/.\/$/)]);
  expect(new Set(rules.map(({ id }: any) => id)).size).toBe(rules.length);
  for (const rule of rules) {
    expect(rule.name).toMatch(/^.{1,255}$/s);
    expect(rule.shortDescription.text).toMatch(/^.{1,1024}$/s);
    expect(rule.fullDescription.text).toMatch(/^.{1,1024}$/s);
    expect(rule.help.text).not.toBe('');
    expect(rule.properties['security-severity']).toMatch(/^\d\.\d$/);
    expect(rule.properties.tags.slice(0, 10)).toEqual(['security', ...rule.properties.tags.slice(1)]);
  }
  for (const result of run.results) {
    const { artifactLocation, region } = result.locations[0].physicalLocation;
    expect(rules[result.ruleIndex].id).toBe(result.ruleId);
    expect(['note', 'warning', 'error']).toContain(result.level);
    expect(result.message.text).not.toBe('');
    expect(result.partialFingerprints.primaryLocationLineHash).toMatch(/./);
    expect(artifactLocation.uri).toMatch(/^[^/:][^:]*$/);
    expect(artifactLocation.uri.split('/')).not.toContain('..');
    expect(Object.keys(region)).toEqual(['startLine', 'startColumn', 'endLine', 'endColumn']);
  }
  return run;
}

/** Checks what version 15.2.1 of GitLab's DAST schema requires. */
export function gitlabReportOf(source: Buffer | string): any {
  const report = JSON.parse(String(source));
  const [text, time] = [/./s, /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d$/].map((form) => expect.stringMatching(form));
  const tool = { id: text, name: text, version: text, vendor: { name: text } };
  expect(report).toMatchObject({
    version: '15.2.1',
    scan: { type: 'dast', start_time: time, end_time: time, analyzer: tool, scanner: tool },
  });
  for (const resource of report.scan.scanned_resources)
    expect(resource).toEqual({ method: text, url: text, type: 'url' });
  for (const { id, name, severity, solution, identifiers, links, location } of report.vulnerabilities) {
    expect(id).toMatch(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/);
    expect(name.length).toBeLessThanOrEqual(255);
    expect(solution.length).toBeLessThanOrEqual(7000);
    expect(['Info', 'Low', 'Medium', 'High', 'Critical']).toContain(severity);
    expect(identifiers).toMatchObject(identifiers.map(() => ({ type: text, name: text, value: text })));
    for (const { url } of links) expect(url).toMatch(/^https?:\/\/./);
    expect(location.hostname).toEqual(text);
  }
  return report;
}

export interface JunitCase {
  name: string;
  classname: string;
  outcome: string;
  message: string | undefined;
}

/** Checks the schema and the counts, and gives the cases. */
export async function junitCasesOf(source: Buffer | string): Promise<JunitCase[]> {
  if (!lacks('xmllint')) {
    const schema = hasSchemas ? ['--schema', join(SCHEMAS, 'JUnit.xsd')] : [];
    await execa('xmllint', ['--noout', '--nonet', ...schema, '-'], { input: source });
  }
  const suites = DomUtils.getElementsByTagName('testsuite', parseDocument(String(source), { xmlMode: true }));
  return suites.flatMap((suite) => {
    const cases = DomUtils.getElementsByTagName('testcase', suite).map(({ attribs, children }) => {
      const outcome = DomUtils.findOne(() => true, children);
      const { name = '', classname = '' } = attribs;
      return { name, classname, outcome: outcome?.name ?? 'pass', message: outcome?.attribs.message };
    });
    const count = (name: string) => String(cases.filter(({ outcome }) => outcome === name).length);
    expect(suite.attribs).toMatchObject({
      tests: String(cases.length),
      failures: count('failure'),
      errors: count('error'),
      skipped: count('skipped'),
    });
    return cases;
  });
}
