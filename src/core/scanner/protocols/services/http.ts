import { parseServerHeader } from '../server-header.js';
import { firstLine, type Recognition, type Service, textOf } from './service.js';

export const http: Service = {
  name: 'http',
  nameOverTls: 'https',
  // No Host header: Redis logs one as an attack.
  probe: Buffer.from('GET / HTTP/1.0\r\n\r\n'),

  recognise(response) {
    const head = /^HTTP\/\d(?:\.\d)? \d{3}.*?\r?\n\r?\n/s.exec(textOf(response))?.[0];
    if (!head) return undefined;
    const server = /^server:(.*)$/im.exec(head)?.[1]?.trim();
    return webServerOf(server, firstLine(head));
  },
};

export function webServerOf(serverHeader: string | undefined, statusLine: string): Recognition {
  return serverHeader ? { ...parseServerHeader(serverHeader), banner: serverHeader } : { banner: statusLine };
}
