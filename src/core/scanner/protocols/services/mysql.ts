import type { Service } from './service.js';

const HANDSHAKE = 10;
const ERROR = 0xff;
/** Too many connections, no name for the client's address, host blocked or not allowed, and no thread to spare. */
const REFUSALS = [1040, 1042, 1129, 1130, 1135];

export const mysql: Service = {
  name: 'mysql',

  recognise(response) {
    // A packet: three bytes of length, the sequence number 0, and its payload.
    const length = response.length > 4 && response[3] === 0 ? response.readUIntLE(0, 3) : 0;
    if (length < 4 || length > 1024 || response.length < 4 + length) return undefined;
    const payload = response.toString('latin1', 5, 4 + length);

    if (response[4] === ERROR) {
      const code = response.readUInt16LE(5);
      // A server words its refusals in its own language.
      const isMysql = REFUSALS.includes(code) || /MySQL|MariaDB|mysqladmin|connections/i.test(payload);
      if (code < 1000 || code > 4999 || !isMysql) return undefined;
      const message = response.toString('utf8', 7, 4 + length);
      return { product: /MariaDB|MySQL/.exec(payload)?.[0] ?? null, banner: message };
    }
    const banner = payload.slice(0, Math.max(0, payload.indexOf('\0')));
    if (response[4] !== HANDSHAKE || !/^\d+\.\d+/.test(banner)) return undefined;

    // MariaDB from 10 on may put a false MySQL version first, for the sake of old clients.
    const isMariaDb = /mariadb|^5\.5\.5-1\d\./i.test(banner);
    const own = isMariaDb ? /(?:^|^5\.\d+\.\d+-|mariadb-1:)(1\d\.\d+\.\d+)/i.exec(banner)?.[1] : undefined;
    const version = own ?? /^\d[\d.]*(?:[a-z](?![a-z]))?/.exec(banner)?.[0];
    return { product: isMariaDb ? 'MariaDB' : 'MySQL', version, banner };
  },
};
