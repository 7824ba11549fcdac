import type * as z from 'zod';
import type { InputFile } from '../../shared/contracts/request.js';
import { parseYamlDocuments, YamlError } from '../../shared/readers/parse-yaml.js';
import { messageOf } from '../../shared/support/errors.js';
import { listSome, plural, truncate } from '../../shared/support/text.js';
import { objectionTo } from './harm.js';
import { patternsOf, type Signature, signatureOf } from './signature.js';
import { templateSchema } from './template.js';

const MAX_TEMPLATE_LENGTH = 512 * 1024;
const REASONS_SHOWN = 12;

export interface TemplateSet {
  signatures: Signature[];
  skipped: { name: string; reason: string }[];
}

/** A template that is harmful, or cannot be run exactly as written, is skipped whole. */
export function readTemplates(files: readonly InputFile[]): TemplateSet {
  const byId = new Map<string, Signature>();
  const skipped: TemplateSet['skipped'] = [];
  for (const { name, content } of files) {
    for (const result of readFile(content)) {
      if (typeof result === 'string') skipped.push({ name, reason: result });
      else if (byId.has(result.check.id)) skipped.push({ name, reason: 'an earlier template has its id' });
      else byId.set(result.check.id, result);
    }
  }
  return { signatures: [...byId.values()], skipped };
}

export function noticesOf({ signatures, skipped }: TemplateSet): string[] {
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
    `Loaded ${plural(signatures.length, 'template')} and skipped ${skipped.length}.`,
    ...shown.map(
      ([reason, names]) =>
        `Skipped ${plural(names.length, 'template')} because ${reason}: ${listSome(names, 3)}.`,
    ),
  ];
}

/** For each document of the file, its signature or the reason why it has none. */
function readFile(content: string): (Signature | string)[] {
  if (content.length > MAX_TEMPLATE_LENGTH) return [`it is larger than ${MAX_TEMPLATE_LENGTH / 1024} KiB`];
  try {
    const results = parseYamlDocuments(content, { merge: true })
      .filter((source) => source !== null)
      .map(readTemplate);
    return results.length > 0 ? results : ['it is empty'];
  } catch (error) {
    if (error instanceof YamlError)
      return [error.line ? `it is not valid YAML (line ${error.line})` : error.message];
    return [`it cannot be read (${truncate(messageOf(error), 80)})`];
  }
}

function readTemplate(source: unknown): Signature | string {
  const parsed = templateSchema.safeParse(withCurrentKeys(source), { reportInput: true });
  if (!parsed.success) return reasonOf(parsed.error.issues);
  const objection = objectionTo(parsed.data);
  if (objection) return objection;
  const signature = signatureOf(parsed.data);
  try {
    for (const pattern of patternsOf(parsed.data)) signature.regex(pattern);
  } catch {
    return 'a regex is not valid RE2';
  }
  return signature;
}

/** Older templates say `requests` for `http`. */
function withCurrentKeys(source: unknown): unknown {
  if (typeof source !== 'object' || source === null || !('requests' in source) || 'http' in source)
    return source;
  const { requests, ...rest } = source;
  return { ...rest, http: requests };
}

function reasonOf(issues: readonly z.core.$ZodIssue[]): string {
  // An unknown key, such as `raw` or `dns`, explains the missing ones.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  if (issue?.code === 'unrecognized_keys') return `"${truncate(issue.keys[0] ?? '', 40)}" is not supported`;
  const field = issue?.path.findLast((key) => typeof key === 'string');
  if (!issue || field === undefined) return 'it is not a template';

  const { input } = issue;
  const value =
    field === 'type' && typeof input === 'object' && input && 'type' in input ? input.type : input;
  if (issue.code === 'custom' || issue.code === 'invalid_format') return `its "${field}" ${issue.message}`;
  if (value === undefined) return `it has no "${field}"`;
  const isChoice = typeof value === 'string' && issue.code !== 'invalid_type';
  return isChoice ? `"${field}: ${truncate(value, 40)}" is not supported` : `its "${field}" is malformed`;
}
