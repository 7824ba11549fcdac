import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { atEnd } from '../support/resources.js';

/** A DNS server that answers A queries from a function, and says that any other name does not exist. */
export async function dnsLab(
  answer: (name: string) => string | undefined,
): Promise<{ resolver: string; asked: string[] }> {
  const asked: string[] = [];
  const socket = createSocket('udp4', (query, from) => {
    const labels: string[] = [];
    let at = 12;
    for (; query[at]; at += query[at]! + 1)
      labels.push(query.toString('latin1', at + 1, at + 1 + query[at]!));
    const isA = query.readUInt16BE(at + 1) === 1;
    const name = labels.join('.').toLowerCase();
    if (isA) asked.push(name);
    const address = isA ? answer(name) : undefined;

    const header = Buffer.of(
      query[0]!,
      query[1]!,
      0x81,
      isA && !address ? 0x83 : 0x80,
      0,
      1,
      0,
      address ? 1 : 0,
      0,
      0,
      0,
      0,
    );
    const record = address
      ? Buffer.of(0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4, ...address.split('.').map(Number))
      : Buffer.of();
    socket.send(Buffer.concat([header, query.subarray(12, at + 5), record]), from.port, from.address);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  atEnd(() => socket.close());
  return { resolver: `127.0.0.1:${socket.address().port}`, asked };
}
