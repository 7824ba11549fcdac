import { type HttpResponse, mediaTypeOf } from '../../../platform/net/http-message.js';
import { classify } from '../classifier/classify.js';
import { type Json, parseJson, recordOf } from './json.js';
import { outlineOf } from './outline.js';

/**
 * `refusal`: the API wants credentials. `error`: it failed for another reason, or does not say.
 * `empty`: it succeeded and holds nothing. `page`: HTML, which may not be the operation's. `data`: a result.
 */
export type ApiResponseKind = 'refusal' | 'error' | 'empty' | 'page' | 'data';

// These words keep an error that says 200 from being reported as data. They never show an operation to be closed.
const REFUSAL =
  /unauthori[sz]ed|unauthenticated|forbidden|access.denied|permission.denied|not.(?:authori[sz]ed|authenticated|logged|signed|allowed)|(?:log|sign).?in.(?:required|first|to\b)|(?:please|must|need to).(?:be.)?(?:log|sign|authenticate)|(?:missing|invalid|expired|no|bad)\W(?:\w+\W){0,2}(?:token|api.?key|credentials?|session|auth)|(?:token|key|credentials?|session|auth\w*)\W(?:\w+\W){0,3}(?:missing|required|invalid|expired|failed|not.provided)/i;
const FAILURE =
  /^\W*(?:error|fail|not.found|invalid|bad.request|exception|warning|fatal)|<(?:\w+:)?(?:error|fault)\b/i;
const MESSAGE_FIELD =
  /^(?:errors?|err|error_?(?:message|msg|code|description)|errmsg|message|msg|detail|reason|status|code|result)$/i;
const ERROR_FIELD = /^(?:errors?|err|error_?(?:message|msg|code)|err(?:msg|code|no)|exception|fault)$/i;
const STATUS_FIELD = /^(?:status|code|status_?code|result)$/i;
const SIGNED_IN_FIELD = /^(?:is_?)?(?:authenticated|authori[sz]ed|logged_?in|signed_?in)$/i;
const SHORT_TEXT = 400;
const READ_OF_PAGE = 100_000;
const ALIKE_SHARE = 0.7;

/** A response, read for what it says rather than for its status alone. */
export class ApiResponse {
  readonly kind: ApiResponseKind;
  private readonly text: string;
  readonly json: Json | undefined;

  constructor(readonly response: HttpResponse) {
    const text = response.body.toString().trim();
    this.json = parseJson(text);
    this.text = text.slice(0, READ_OF_PAGE);
    this.kind = this.classify();
  }

  get isServed(): boolean {
    return this.kind !== 'refusal' && this.kind !== 'error';
  }

  /** Only a message, which may be a refusal in words or a language that is not known here. */
  get isRemark(): boolean {
    if (this.json === undefined || typeof this.json === 'string') {
      const elements = [...this.text.matchAll(/<(\w+)/g)].slice(1);
      return this.text.length <= SHORT_TEXT && elements.every(([, name = '']) => MESSAGE_FIELD.test(name));
    }
    const filled = Object.entries(this.json ?? {}).filter(([, value]) => holdsData(value));
    return (
      filled.length > 0 &&
      filled.every(([name, value]) => MESSAGE_FIELD.test(name) && typeof value !== 'object')
    );
  }

  /** What it holds, without any of its values. */
  get outline(): string {
    if (this.json !== undefined) return outlineOf(this.json);
    return `(${this.response.body.length} bytes, not shown)`;
  }

  /** Whether two responses could come from one handler, whatever their times, ids and echoes. */
  resembles(other: ApiResponse): boolean {
    if (this.response.status !== other.response.status || this.kind !== other.kind) return false;
    if (this.json !== undefined || other.json !== undefined) return this.outline === other.outline;
    const [own, others] = [this.words(), other.words()];
    const shared = [...own].filter((word) => others.has(word)).length;
    return shared >= ALIKE_SHARE * Math.max(own.size, others.size);
  }

  private words(): Set<string> {
    const echoed = new Set(this.response.url.href.match(/[\p{L}\d]+/gu));
    const words = this.text.match(/[\p{L}\d]+/gu) ?? [];
    return new Set(words.filter((word) => !echoed.has(word) && !/\d/.test(word)));
  }

  private classify(): ApiResponseKind {
    const { response, text, json } = this;
    const { is, code } = classify(response, { expectsContent: true });
    if (is === 'sign-in-wall' || code === 'refused') return 'refusal';
    if (code !== 'served') return 'error';
    return json === undefined ? kindOfText(text, mediaTypeOf(response)) : kindOfJson(json);
  }
}

function kindOfText(text: string, mediaType = ''): ApiResponseKind {
  if (text === '') return 'empty';
  const isPage =
    /<(?:!doctype html|html|body|form|script)\b/i.test(text) ||
    (mediaType.includes('html') && text.startsWith('<'));
  if (isPage) return 'page';
  if (text.length > SHORT_TEXT) return 'data';
  return REFUSAL.test(text) || FAILURE.test(text) ? 'error' : 'data';
}

function kindOfJson(json: Json): ApiResponseKind {
  if (typeof json === 'string') return kindOfText(json);
  const fields = Object.entries(recordOf(json));
  const messages = fields.filter(([name]) => MESSAGE_FIELD.test(name));
  // A list under `result` is data, whatever words it holds.
  const said = messages.filter(([name, value]) => typeof value !== 'object' || ERROR_FIELD.test(name));
  const texts = said.map(([, value]) => JSON.stringify(value).slice(0, SHORT_TEXT));
  const isRefusal =
    texts.some((text) => /^"?40[13]"?$/.test(text)) ||
    fields.some(([name, value]) => SIGNED_IN_FIELD.test(name) && value === false);
  if (isRefusal) return 'refusal';
  if (texts.some((text) => REFUSAL.test(text))) return 'error';
  if (fields.some(([name, value]) => reportsFailure(name, value as Json))) return 'error';
  return holdsData(json) ? 'data' : 'empty';
}

function reportsFailure(name: string, value: Json): boolean {
  if (/^(?:ok|success)$/i.test(name)) return value === false;
  if (ERROR_FIELD.test(name)) return holdsData(value) && ![0, '0', 'ok'].includes(value as string | number);
  if (typeof value === 'object') return false;
  if (STATUS_FIELD.test(name) && /^(?:[45]\d\d|-\d+)$/.test(String(value))) return true;
  return MESSAGE_FIELD.test(name) && FAILURE.test(String(value));
}

function holdsData(value: Json, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return ![null, '', false, 0].includes(value);
  return depth > 10 || Object.values(value).some((item) => holdsData(item, depth + 1));
}
