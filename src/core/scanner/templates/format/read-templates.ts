import type { SkippedTemplate } from '../../../shared/contracts/api/feeds.js';
import type { InputFile } from '../../../shared/contracts/request.js';
import { parseYamlDocuments, YamlError } from '../../../shared/readers/parse-yaml.js';
import { messageOf } from '../../../shared/support/errors.js';
import { isRecord } from '../../../shared/support/objects.js';
import { listSome, plural, truncate } from '../../../shared/support/text.js';
import { compilePattern } from '../language/pattern.js';
import { EvaluationError } from '../language/values.js';
import type { Signature } from '../signature.js';
import { isHelperFile, TEMPLATE_LIMITS, TOO_LARGE } from './files.js';
import { loadTemplate } from './load-template.js';
import type { Template, TemplateSource } from './template.js';

const REASONS_SHOWN = 12;
const MAX_PAYLOAD_FILES = 20;

export interface TemplateSet {
  signatures: Signature[];
  skipped: SkippedTemplate[];
}

/** With its payload files read into it. */
export interface LoadedTemplate {
  name: string;
  signature: Signature;
  written: TemplateSource;
  /** Of that, as JSON. */
  size: number;
}

export function readTemplates(files: readonly InputFile[]): TemplateSet {
  const set: TemplateSet = { signatures: [], skipped: [] };
  for (const result of eachTemplate(files, 'user')) {
    if ('reason' in result) set.skipped.push(result);
    else set.signatures.push(result.signature);
  }
  return set;
}

/** A template that is harmful, or cannot be run as it is written, is skipped whole. */
export function* eachTemplate(
  files: readonly InputFile[],
  source: Signature['source'],
): Generator<LoadedTemplate | SkippedTemplate> {
  const helpers = new Map(
    files
      .filter(({ name }) => isHelperFile(name))
      .map(({ name, content }) => [name.replaceAll('\\', '/').replace(/^.*\/(?=helpers\/)/s, ''), content]),
  );
  const ids = new Set<string>();
  for (const { name, content } of files.filter((file) => !isHelperFile(file.name))) {
    for (const result of readFile(content, helpers, source)) {
      if (typeof result === 'string') yield { name, reason: result };
      else if (ids.has(result.signature.check.id)) yield { name, reason: 'an earlier template has its id' };
      else {
        ids.add(result.signature.check.id);
        yield { name, ...result };
      }
    }
  }
}

export function noticesOf(loaded: number, skipped: readonly SkippedTemplate[]): string[] {
  const namesByReason = new Map<string, string[]>();
  for (const { name, reason } of skipped) {
    const names = namesByReason.get(reason) ?? [];
    names.push(name);
    namesByReason.set(reason, names);
  }
  const commonestFirst = [...namesByReason].sort(([, a], [, b]) => b.length - a.length);
  const others = commonestFirst.slice(REASONS_SHOWN).flatMap(([, names]) => names);
  const shown = commonestFirst.slice(0, REASONS_SHOWN);
  if (others.length > 0) shown.push(['of other reasons', others]);
  return [
    `Loaded ${plural(loaded, 'template')} and skipped ${skipped.length}.`,
    ...shown.map(
      ([reason, names]) =>
        `Skipped ${plural(names.length, 'template')} because ${reason}: ${listSome(names, 3)}.`,
    ),
  ];
}

export function patternsOf({ blocks }: Template): string[] {
  return blocks
    .flatMap(({ matchers, extractors }) => [...matchers, ...extractors])
    .flatMap((operator) => (operator.type === 'regex' ? operator.regex : []));
}

/** For each document of the file, its template or the reason why it has none. */
function readFile(
  content: string,
  helpers: ReadonlyMap<string, string>,
  source: Signature['source'],
): (Omit<LoadedTemplate, 'name'> | string)[] {
  if (content.length > TEMPLATE_LIMITS.templateBytes) return [TOO_LARGE];
  const readDocument = (document: unknown): Omit<LoadedTemplate, 'name'> | string => {
    if (!isRecord(document)) return 'it is not a template';
    // Older templates say `requests` for `http`.
    const { requests, http = requests, ...rest } = document;
    const blocks = Array.isArray(http) ? withPayloadFiles(http, helpers) : http;
    const written = { ...rest, http: blocks };
    // YAML's aliases can make a small file large, or endless.
    const size = JSON.stringify(written).length;
    if (size > TEMPLATE_LIMITS.templateBytes) return TOO_LARGE;
    const signature = loadTemplate(written, source);
    if (typeof signature === 'string') return signature;
    for (const pattern of patternsOf(signature.template)) compilePattern(pattern);
    return { signature, written, size };
  };
  try {
    const documents = parseYamlDocuments(content, { merge: true, schema: 'failsafe' }).filter(Boolean);
    return documents.length > 0 ? documents.map(readDocument) : ['it is empty'];
  } catch (error) {
    if (error instanceof YamlError)
      return [error.line ? `it is not valid YAML (line ${error.line})` : error.message];
    if (error instanceof EvaluationError) return [error.message];
    return [`it cannot be read (${truncate(messageOf(error), 80)})`];
  }
}

/** A payload may name one of the files that came with the templates. No other file is ever opened. */
function withPayloadFiles(blocks: readonly unknown[], helpers: ReadonlyMap<string, string>): unknown[] {
  let read = 0;
  const listOf = (values: unknown): unknown => {
    if (typeof values !== 'string' || ++read > MAX_PAYLOAD_FILES) return values;
    const text = values.includes('\n') ? values : helpers.get(values);
    return text ? text.split(/\r?\n/).filter(Boolean) : values;
  };
  return blocks.map((block) => {
    if (!isRecord(block) || !isRecord(block.payloads)) return block;
    const payloads = Object.entries(block.payloads).map(([name, values]) => [name, listOf(values)]);
    return { ...block, payloads: Object.fromEntries(payloads) };
  });
}
