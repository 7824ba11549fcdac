import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import type { HttpRequest } from '../../../platform/net/http-message.js';
import { hasSafeMethod } from '../../../platform/net/writes/effect.js';
import { encodeForm, inRepertoire } from './form-encoding.js';
import type { Field, RequestTemplate } from './request-template.js';

const BOUNDARY = 'parapet-boundary-7d3f9a';
/** In this encoding, each character of a body is one byte. */
const BYTES = 'latin1';

export function requestOf(template: RequestTemplate): HttpRequest {
  const { method, url, headers, cookies, body, hazard, purpose, charset } = template;
  const request = { method, url: new URL(url), headers, cookies, sign: hazard ?? undefined, purpose };
  if (!body) return request;
  const withBody = (type: string, text: string): HttpRequest => ({
    ...request,
    headers: { 'content-type': type, ...headers },
    body: text,
  });

  if (body.type === 'json') return withBody('application/json', JSON.stringify(body.value));
  if (body.type === 'raw') return { ...withBody(body.mediaType, body.text), charset };
  if (body.type === 'multipart') {
    const bytes = multipartOf(body.fields, charset);
    const type = `multipart/form-data; boundary=${BOUNDARY}`;
    return isUtf8(bytes)
      ? withBody(type, bytes.toString())
      : { ...withBody(type, bytes.toString(BYTES)), charset: BYTES };
  }
  const form = encodeForm(body.fields, charset);
  if (!hasSafeMethod(template)) return withBody('application/x-www-form-urlencoded', form);
  request.url.search = [request.url.search, form.replaceAll('+', '%20')].filter(Boolean).join('&');
  return request;
}

/** A file field without a name is sent as a browser sends it when no file is chosen. */
function multipartOf(fields: readonly Field[], charset: string | undefined): Buffer {
  const encode = (text: string): Buffer =>
    charset === undefined ? Buffer.from(text) : iconv.encode(inRepertoire(text, charset), charset);
  const quote = (text: string): string => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
  const parts = fields.flatMap(({ name, value, type, content }) => {
    const head = `--${BOUNDARY}\r\nContent-Disposition: form-data; name=${quote(name)}`;
    if (type !== 'file') return encode(`${head}\r\n\r\n${value}\r\n`);
    const chosen = value === '' ? undefined : content;
    const mediaType = chosen?.mediaType ?? 'application/octet-stream';
    return [
      encode(`${head}; filename=${quote(chosen ? value : '')}\r\nContent-Type: ${mediaType}\r\n\r\n`),
      Buffer.from(chosen?.base64 ?? '', 'base64'),
      encode('\r\n'),
    ];
  });
  return Buffer.concat([...parts, encode(`--${BOUNDARY}--\r\n`)]);
}
