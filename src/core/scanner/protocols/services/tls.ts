import type { Service } from './service.js';

const ALERT = 21;
const HANDSHAKE = 22;
const SSL2_SERVER_HELLO = 4;

/** Its probes name the host, so `identify` builds them. */
export const tls: Service = {
  name: 'tls',

  recognise(reply) {
    if (reply.length < 7) return undefined;
    const isRecord = reply[1] === 3 && reply.readUInt8(2) <= 4;
    const isServerHello = isRecord && reply[0] === HANDSHAKE && reply[5] === 2;
    const isAlert = isRecord && reply[0] === ALERT && reply.readUInt16BE(3) === 2;
    const isSsl2 =
      reply.readUInt8(0) >= 0x80 && reply[2] === SSL2_SERVER_HELLO && reply.readUInt16BE(5) === 2;
    return isServerHello || isAlert || isSsl2 ? {} : undefined;
  },
};
