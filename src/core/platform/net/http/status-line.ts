import { STATUS_CODES } from 'node:http';

/** With the usual reason phrase, since the server's own is not kept. */
export function statusLineOf(status: number, isHttp2 = false): string {
  return `HTTP/${isHttp2 ? '2.0' : '1.1'} ${status} ${STATUS_CODES[status] ?? ''}`;
}
