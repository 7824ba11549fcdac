import type { Service } from './service.js';

const ALERT = 21;
const HANDSHAKE = 22;
const SSL2_SERVER_HELLO = 4;

/** Its probes name the host, so `identify` builds them. */
export const tls: Service = {
  name: 'tls',

  recognise(response) {
    if (response.length < 7) return undefined;
    const isRecord = response[1] === 3 && response.readUInt8(2) <= 4;
    const isServerHello = isRecord && response[0] === HANDSHAKE && response[5] === 2;
    const isAlert = isRecord && response[0] === ALERT && response.readUInt16BE(3) === 2;
    const isSsl2 =
      response.readUInt8(0) >= 0x80 && response[2] === SSL2_SERVER_HELLO && response.readUInt16BE(5) === 2;
    return isServerHello || isAlert || isSsl2 ? {} : undefined;
  },
};
