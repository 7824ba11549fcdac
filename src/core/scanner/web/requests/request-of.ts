import type { HttpRequest } from '../../../platform/net/http-message.js';
import { encodeForm, inRepertoire } from './form-encoding.js';
import type { Field, RequestTemplate } from './request-template.js';

const BOUNDARY = 'parapet-boundary-7d3f9a';

export function requestOf({
  method,
  url,
  headers,
  body,
  hazard,
  purpose,
  charset,
}: RequestTemplate): HttpRequest {
  const request = { method, url: new URL(url), headers, sign: hazard ?? undefined, purpose };
  if (!body) return request;
  const withBody = (type: string, text: string): HttpRequest => ({
    ...request,
    headers: { 'content-type': type, ...headers },
    body: text,
  });

  if (body.type === 'json') return withBody('application/json', JSON.stringify(body.value));
  if (body.type === 'multipart') {
    const parts = `${body.fields.map(partOf).join('')}--${BOUNDARY}--\r\n`;
    const type = `multipart/form-data; boundary=${BOUNDARY}`;
    return charset === undefined
      ? withBody(type, parts)
      : { ...withBody(type, inRepertoire(parts, charset)), charset };
  }
  return withBody('application/x-www-form-urlencoded', encodeForm(body.fields, charset));
}

/** A file field is sent as a browser sends it when no file is chosen. */
function partOf({ name, value, type }: Field): string {
  const quoted = name.replace(/["\r\n]/g, encodeURIComponent);
  const rest =
    type === 'file' ? '; filename=""\r\nContent-Type: application/octet-stream\r\n\r\n' : `\r\n\r\n${value}`;
  return `--${BOUNDARY}\r\nContent-Disposition: form-data; name="${quoted}"${rest}\r\n`;
}
