import { STATUS_CODES } from 'node:http';
import { type Entry, type HeaderPair, OMISSIONS } from '../traffic/entry.js';

/** What RFC 3986 allows in no path or query. ZAP gives up on a whole file for one URL that it cannot parse. */
const NOT_IN_A_URL = /[^\w\-.~:/?@!$&'()*+,;=%]|%(?![\da-f]{2})/giu;
const UNKNOWN = -1;

/** An entry of HAR 1.2. The fields that start with `_` are custom ones, which the format allows. */
export function harEntryOf(entry: Entry): object {
  const { step, task, check, identity, waitMs, totalMs } = entry;
  const sender = [task ?? step, check && `check ${check}`, identity && `as ${identity}`]
    .filter(Boolean)
    .join(', ');
  const notes = [`Sent by ${sender}`, entry.error, ...entry.omissions.map((one) => OMISSIONS[one])];
  const comment = notes.filter(Boolean).join('; ');
  const httpVersion = entry.isHttp2 ? 'HTTP/2' : 'HTTP/1.1';
  return {
    startedDateTime: new Date(entry.at).toISOString(),
    time: totalMs,
    request: requestOf(entry, httpVersion),
    response: responseOf(entry, httpVersion),
    cache: {},
    timings: { send: 0, wait: waitMs, receive: totalMs - waitMs },
    serverIPAddress: entry.address,
    comment,
    _step: step,
    _task: task,
    _check: check,
    _identity: identity,
    // ZAP shows it as the message's note.
    _zapMessageNote: comment,
  };
}

function requestOf({ method, origin, target, headers, body, bodyBytes }: Entry, httpVersion: string): object {
  const escaped = target.replace(NOT_IN_A_URL, (character) =>
    Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
  // The transport adds these two.
  const host: HeaderPair[] = valueIn(headers, 'host') ? [] : [['host', new URL(origin).host]];
  const length: HeaderPair[] = bodyBytes > 0 ? [['content-length', String(bodyBytes)]] : [];
  const cookies = valueIn(headers, 'cookie').split('; ').filter(Boolean);
  return {
    method,
    url: origin + (escaped.startsWith('/') ? '' : '/') + escaped,
    httpVersion,
    cookies: cookies.map(cookieOf),
    headers: named([...host, ...headers, ...length]),
    queryString: named([...new URLSearchParams(/\?.*/s.exec(target)?.[0])]),
    postData: body === undefined ? undefined : { mimeType: valueIn(headers, 'content-type'), text: body },
    headersSize: UNKNOWN,
    bodySize: bodyBytes,
    _target: escaped === target ? undefined : target,
  };
}

function responseOf(entry: Entry, httpVersion: string): object {
  const { status, responseHeaders: headers } = entry;
  return {
    status,
    statusText: STATUS_CODES[status] ?? '',
    httpVersion,
    cookies: headers.filter(([name]) => name === 'set-cookie').map(([, line]) => cookieOf(line)),
    headers: named(headers),
    content: {
      size: entry.responseBytes,
      mimeType: valueIn(headers, 'content-type') || 'x-unknown',
      text: entry.responseBody,
    },
    redirectURL: valueIn(headers, 'location'),
    headersSize: UNKNOWN,
    bodySize: UNKNOWN,
    // Chromium shows a request with this as failed.
    _error: status === 0 ? entry.error : undefined,
  };
}

function named(pairs: readonly HeaderPair[]): { name: string; value: string }[] {
  return pairs.map(([name, value]) => ({ name, value }));
}

function valueIn(headers: readonly HeaderPair[], wanted: string): string {
  return headers.find(([name]) => name === wanted)?.[1] ?? '';
}

function cookieOf(line: string): { name: string; value: string } {
  const [, name = '', value = ''] = /^(?:([^=;]*)=)?([^;]*)/.exec(line) ?? [];
  return { name, value };
}
