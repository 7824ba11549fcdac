import type { Socket } from 'node:net';
import { type Lab, tcpLab } from './servers.js';

interface OldServer {
  certificate: Buffer;
  /** By version number, the favourite first. */
  suites?: Record<number, number[]>;
  /** The prime of its Diffie-Hellman group. */
  prime?: Buffer;
  ssl2Ciphers?: number[];
  /** Refuses by hanging up instead of with an alert, as Windows does. */
  hangsUp?: boolean;
  /** Suites that it prefers and then cannot use. */
  broken?: number[];
  /** Drops the connections for which this is true, counted from 1. */
  drops?(connection: number): boolean;
}

const sized = (bytes: number, body: Buffer) =>
  Buffer.concat([Buffer.from(body.length.toString(16).padStart(2 * bytes, '0'), 'hex'), body]);
const uint16 = (value: number) => Buffer.of(value >> 8, value & 0xff);
const message = (type: number, body: Buffer) => Buffer.concat([Buffer.of(type), sized(3, body)]);

/** Answers hellos as servers did whose protocols and suites no current library has. */
export function oldTlsLab(server: OldServer): Promise<Lab> {
  let connections = 0;
  return tcpLab((socket) => {
    socket.once('data', (hello) => {
      if (server.drops?.(++connections)) socket.destroy();
      else if (hello[0] === 22) answerTls(server, hello, socket);
      else if (hello[0]! >= 0x80 && server.ssl2Ciphers)
        socket.write(ssl2Hello(server.certificate, server.ssl2Ciphers));
      else socket.destroy();
    });
  });
}

function answerTls(
  { suites = {}, certificate, hangsUp, broken, prime }: OldServer,
  hello: Buffer,
  socket: Socket,
): void {
  const listAt = 44 + hello[43]!;
  const offered = Array.from({ length: hello.readUInt16BE(listAt) / 2 }, (_, index) =>
    hello.readUInt16BE(listAt + 2 + 2 * index),
  );
  const version = Math.max(
    ...Object.keys(suites)
      .map(Number)
      .filter((own) => own <= hello.readUInt16BE(9)),
  );
  const suite = suites[version]?.find((id) => offered.includes(id));
  if (suite === undefined) {
    socket.end(hangsUp ? '' : Buffer.of(21, 3, 0, 0, 2, 2, 40));
    return;
  }
  if (broken?.includes(suite)) {
    socket.end(Buffer.of(21, 3, 0, 0, 2, 2, 80));
    return;
  }
  const flight = Buffer.concat([
    message(2, Buffer.concat([uint16(version), Buffer.alloc(33), uint16(suite), Buffer.of(0)])),
    message(11, sized(3, sized(3, certificate))),
    prime
      ? message(12, Buffer.concat([prime, Buffer.of(2), prime].map((part) => sized(2, part))))
      : Buffer.of(),
    message(14, Buffer.of()),
  ]);
  // In small records, so that messages span them.
  for (let at = 0; at < flight.length; at += 30) {
    socket.write(Buffer.concat([Buffer.of(22), uint16(version), sized(2, flight.subarray(at, at + 30))]));
  }
}

function ssl2Hello(certificate: Buffer, ciphers: number[]): Buffer {
  const list = Buffer.from(ciphers.flatMap((id) => [id >> 16, (id >> 8) & 0xff, id & 0xff]));
  const lengths = [certificate.length, list.length, 16].map(uint16);
  const body = Buffer.concat([Buffer.of(4, 0, 1, 0, 2), ...lengths, certificate, list, Buffer.alloc(16)]);
  return Buffer.concat([uint16(0x8000 | body.length), body]);
}
