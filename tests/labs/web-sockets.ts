import { createHash } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import type { Site } from './servers.js';

const HANDSHAKE_SUFFIX = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
const TEXT_FRAME = 0x81;

/** Has a site accept WebSockets, with texts of up to 125 bytes. Gives the handshakes and the texts that it gets. */
export function acceptWebSockets({ server }: Site, answer: (text: string) => string | undefined) {
  const seen = { handshakes: [] as IncomingMessage[], texts: [] as string[] };
  server.on('upgrade', (request: IncomingMessage, socket: Socket) => {
    seen.handshakes.push(request);
    const { 'sec-websocket-key': key, 'sec-websocket-protocol': protocol } = request.headers;
    const accept = createHash('sha1').update(`${key}${HANDSHAKE_SUFFIX}`).digest('base64');
    const lines = ['Upgrade: websocket', 'Connection: Upgrade', `Sec-WebSocket-Accept: ${accept}`];
    if (protocol) lines.push(`Sec-WebSocket-Protocol: ${protocol}`);
    socket.write(`HTTP/1.1 101 Switching Protocols\r\n${lines.join('\r\n')}\r\n\r\n`);

    socket.on('data', (data: Buffer) => {
      for (let at = 0; at < data.length; at += 6 + (data[at + 1]! & 0x7f)) {
        if (data[at] !== TEXT_FRAME) continue;
        const masked = data.subarray(at + 6, at + 6 + (data[at + 1]! & 0x7f));
        const text = masked.map((byte, index) => byte ^ data[at + 2 + (index % 4)]!).toString();
        seen.texts.push(text);
        const reply = answer(text);
        if (reply) socket.write(Buffer.concat([Buffer.from([TEXT_FRAME, reply.length]), Buffer.from(reply)]));
      }
    });
  });
  return seen;
}
