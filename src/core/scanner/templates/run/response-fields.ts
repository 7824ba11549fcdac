import iconv from 'iconv-lite';
import { statusLineOf } from '../../../platform/net/http/status-line.js';
import { type HttpResponse, headerValue, headerValues } from '../../../platform/net/http-message.js';
import { targetOf, writtenHrefOf } from '../../../platform/net/written-url.js';
import { decodeFile } from '../../../shared/readers/decode-file.js';
import { type Lookup, toBytes, type Value } from '../language/values.js';

let last: { body: Buffer; text: string } | undefined;

/**
 * A response as the fields that templates read.
 * @param rewrite Applied to every text before it is looked at.
 */
export function fieldsOf(response: HttpResponse, rewrite = (text: string): string => text): Lookup {
  const known = new Map<string, Value | undefined>();
  const field: Lookup = (name) => {
    if (!known.has(name)) {
      const value = compute(name);
      known.set(name, typeof value === 'string' ? rewrite(value) : value);
    }
    return known.get(name);
  };

  function compute(name: string): Value | undefined {
    switch (name) {
      case 'body':
        return bodyOf(response);
      case 'header':
      case 'all_headers':
        return headOf(response);
      case 'response':
      case 'raw':
        return headOf(response) + bodyOf(response);
      case 'all':
        return bodyOf(response) + headOf(response);
      case 'request':
        return `${response.request.method} ${targetOf(response.url)} HTTP/1.1\r\nHost: ${response.url.host}\r\n`;
      case 'status_code':
        return response.status;
      case 'content_length':
        return Number(headerValue(response, 'content-length') ?? response.body.length);
      case 'duration':
        return response.elapsedMs / 1000;
      case 'matched':
        return writtenHrefOf(response.url);
      case 'host':
        return response.url.origin;
      default:
        return headerOrCookie(response, name);
    }
  }
  return field;
}

/** Templates write `content_type` for `Content-Type`. */
function headerOrCookie(response: HttpResponse, key: string): string | undefined {
  const name = Object.keys(response.headers).find((one) => one.replaceAll('-', '_') === key);
  if (name !== undefined) return headerValues(response, name).join(' ');
  return headerValues(response, 'set-cookie')
    .find((line) => line.slice(0, key.length + 1).toLowerCase() === `${key}=`)
    ?.slice(key.length + 1)
    .replace(/;.*/s, '');
}

/** With names in the capitals and the order that templates are written against. */
function headOf(response: HttpResponse): string {
  const lines = Object.keys(response.headers)
    .sort()
    .flatMap((name) => {
      const spelled = name.replace(/(?<=^|-)[a-z]/g, (letter) => letter.toUpperCase());
      return headerValues(response, name).map((value) => `${spelled}: ${value}\r\n`);
    });
  return `${statusLineOf(response.status)}\r\n${lines.join('')}\r\n`;
}

/** A thousand templates read the front page in a row. */
function bodyOf(response: HttpResponse): string {
  if (last?.body !== response.body) last = { body: response.body, text: decode(response) };
  return last.text;
}

function decode(response: HttpResponse): string {
  const { body } = response;
  // Files that were saved on Windows begin with a mark, which would defeat every pattern that is tied to the start.
  if (/^(?:efbbbf|fffe|feff)/.test(body.toString('hex', 0, 3))) return toBytes(decodeFile(body));
  const isChinese = /charset=["']?gb(?:k|2312|18030)/i.test(headerValue(response, 'content-type') ?? '');
  return isChinese ? toBytes(iconv.decode(body, 'gb18030')) : body.toString('latin1');
}
