import type * as z from 'zod';
import type { HttpRequest } from '../../../platform/net/http-message.js';
import { targetOf } from '../../../platform/net/written-url.js';
import { isRecord } from '../../../shared/support/objects.js';
import { truncate } from '../../../shared/support/text.js';
import { BoundExceeded, Unsupported } from '../language/values.js';
import { checkOf, type Signature } from '../signature.js';
import { mayWrite, objectionTo, objectionToTags } from './harm.js';
import { rehearse } from './rehearse.js';
import { wordsSchema } from './scalars.js';
import { namesReadBy, nodesSentBy, type TemplateSource, templateSchema } from './template.js';
import { CALLBACK_VARIABLE, isRandomVariable } from './variables.js';

const RUNS_CODE = 'which would run its author’s code';
const OTHER_KINDS = Object.entries({
  code: RUNS_CODE,
  javascript: RUNS_CODE,
  headless: 'which would script a browser',
  file: 'which reads local files',
  tcp: 'which is not supported',
  network: 'which is not supported',
  websocket: 'which is not supported',
  whois: 'which is not supported',
  workflows: 'which is not supported',
});

/** A template that is harmful, or cannot be run as it is written, gives the reason in place of a signature. */
export function loadTemplate(written: TemplateSource, source: Signature['source']): Signature | string {
  const [key, why] = OTHER_KINDS.find(([kind]) => kind in written) ?? [];
  if (key) return `it is a "${key}" template, ${why}`;
  if (String(written['self-contained']) === 'true')
    return 'it is self-contained, and would contact another host';
  const mayCallBack =
    JSON.stringify(written.http ?? []).includes(CALLBACK_VARIABLE) ||
    JSON.stringify(written.variables ?? []).includes(CALLBACK_VARIABLE);
  const tags = wordsSchema.parse(isRecord(written.info) ? written.info.tags : []);
  try {
    return objectionToTags(tags, mayCallBack) ?? vetted(written, source);
  } catch (error) {
    if (error instanceof Unsupported || error instanceof BoundExceeded) return error.message;
    throw error;
  }
}

function vetted(written: TemplateSource, source: Signature['source']): Signature | string {
  const parsed = templateSchema.safeParse(written, { reportInput: true });
  if (!parsed.success) return reasonOf(parsed.error.issues);
  const template = parsed.data;
  if (template.ssl.some((block) => namesReadBy(block).has('revoked')))
    return 'it would ask a certificate’s issuer whether it is revoked';

  const sent = nodesSentBy(template);
  const names = sent.flatMap((node) => (node.is === 'variable' ? [node.name] : []));
  const usesCallback = names.includes(CALLBACK_VARIABLE);
  const rehearsals = rehearse(template);
  const learns = template.blocks.some(({ extractors }) =>
    extractors.some(({ name = '' }) => names.includes(name)),
  );
  return (
    objectionToTags(template.info.tags, usesCallback) ??
    objectionTo(template, rehearsals, usesCallback) ?? {
      template,
      source,
      check: checkOf(template),
      isWrite: mayWrite(template, rehearsals),
      usesCallback,
      isVolatile:
        usesCallback ||
        learns ||
        names.some(isRandomVariable) ||
        sent.some((node) => node.is === 'call' && node.helper.isVolatile),
      pages: rehearsals.flatMap(({ requests }) =>
        requests
          .filter((request) => isPlainGet(request) && request.url.port === '')
          .map(({ url }) => targetOf(url)),
      ),
    }
  );
}

export function isPlainGet({ method, headers = {}, body }: HttpRequest): boolean {
  return method === 'GET' && body === undefined && Object.keys(headers).length === 0;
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
