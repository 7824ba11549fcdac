import type { Unit } from '../../../engine/step.js';
import { fromHex } from '../../../protocols/services/service.js';
import { markerFor } from '../../../web/pages/marker.js';
import { type ServicePlace, talk, unexpected } from '../protocol-session.js';
import { type Proof, typedAt } from '../service-check.js';

// Longer than a binary header, so that a server which speaks only that hangs up and does not wait for more.
const KEY = `${markerFor('key')}-never-stored`;
const HEADER_BYTES = 24;
const BINARY_RESPONSE = 0x81;
const AUTHENTICATION_ERROR = 0x20;

/** Asks for a key that nobody has stored. */
export async function examineMemcached(place: ServicePlace, unit: Unit): Promise<{ open?: Proof }> {
  const request = `get ${KEY}`;
  const heard = await talk(place, unit, (session) =>
    session.attempt(`${request}\r\n`, (response) => response.includes('\r\n')),
  );
  const response = heard?.toString('latin1').trim();
  if (response === 'END') {
    const summary = 'Memcached looked a key up for a client that had not signed in';
    return {
      open: { summary, exchanges: [{ request, response }], command: typedAt(place, request, 'quit') },
    };
  }
  if (response?.startsWith('CLIENT_ERROR unauthenticated') || (await wantsSasl(place, unit))) return {};
  throw unexpected(response ?? 'it hangs up on the text protocol');
}

/** With SASL, the server speaks only its binary protocol. */
async function wantsSasl(place: ServicePlace, unit: Unit): Promise<boolean> {
  const get = Buffer.concat([fromHex('80 00'), Buffer.alloc(HEADER_BYTES - 2), Buffer.from(KEY)]);
  get.writeUInt16BE(KEY.length, 2);
  get.writeUInt32BE(KEY.length, 8);
  const response = await talk(place, unit, (session) => session.ask(get, ({ length }) => length >= 8));
  return response[0] === BINARY_RESPONSE && response.readUInt16BE(6) === AUTHENTICATION_ERROR;
}
