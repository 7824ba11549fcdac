import { STATUS_CODES } from 'node:http';
import * as z from 'zod';
import { parseJson } from '../../shared/readers/parse-json.js';
import type { Redactor } from '../../shared/redaction/redact.js';
import { printable, truncate } from '../../shared/support/text.js';
import { headerValue, mediaTypeOf } from '../net/http-message.js';
import type { ExternalResponse } from './exchange.js';

const MAX_QUOTE_LENGTH = 300;
/** How vendors quote a key that they refuse: its two ends, with stars between. */
const MASKED_KEY = /[\w-]{1,40}\*{3,}[\w-]{0,40}/g;

const message = z.object({ message: z.string() }).transform((body) => body.message);
const errorBodySchema = z.union([
  z.object({ error_description: z.string() }).transform((body) => body.error_description),
  z.object({ error: z.object({ reason: z.string() }) }).transform((body) => body.error.reason),
  z.object({ text: z.string(), code: z.int() }).transform((body) => body.text),
  z.object({ error: z.union([z.string(), message]) }).transform((body) => body.error),
  message,
  // SendGrid, Splunk's search API and RDAP.
  z.object({ errors: z.array(message) }).transform((body) => body.errors.join(' ')),
  z
    .object({ messages: z.array(z.object({ text: z.string() })) })
    .transform((body) => body.messages.map(({ text }) => text).join(' ')),
  z
    .object({
      errorCode: z.int(),
      title: z.string().optional(),
      description: z.array(z.string()).default([]),
    })
    .transform((body) => body.description.join(' ') || body.title),
]);

/** Describes a failed response: its status, and the vendor's message if it has one. */
export function describeFailure(response: ExternalResponse, redactor: Redactor): string {
  const status = `HTTP ${response.status} ${STATUS_CODES[response.status] ?? ''}`.trim();
  const id = headerValue(response, 'request-id') ?? headerValue(response, 'x-request-id');
  const text = response.body.toString();
  const words =
    errorBodySchema.safeParse(parseJson(text)).data ??
    // NVD gives its reason in this header, with an empty body.
    headerValue(response, 'message') ??
    (mediaTypeOf(response) === 'text/plain' && text);
  return [status, words && `: ${quote(words, redactor)}`, id && ` (request ${quote(id, redactor)})`]
    .filter(Boolean)
    .join('');
}

/** A service's text, redacted and shortened for one line of a message. */
export function quote(text: string, redactor: Redactor): string {
  const line = redactor.text(text).replace(MASKED_KEY, '…').replace(/\s+/g, ' ').trim();
  return printable(truncate(line, MAX_QUOTE_LENGTH));
}
