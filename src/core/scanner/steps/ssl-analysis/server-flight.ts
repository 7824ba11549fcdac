const RECORD = { changeCipherSpec: 20, alert: 21, handshake: 22, applicationData: 23 };
const MESSAGE = { serverHello: 2, certificate: 11, serverKeyExchange: 12, serverHelloDone: 14 };
const SUPPORTED_VERSIONS = 43;
const UNRECOGNISED_NAME = 112;
const WARNING = 1;
const TLS_13 = 0x0304;

/** What a server has sent in answer to a ClientHello, as far as it has come. */
export interface Flight {
  hello?: { version: number; suite: number };
  /** In DER, the server's own first. Encrypted, and so absent, in TLS 1.3. */
  certificates: Buffer[];
  keyExchange?: Buffer;
  /** `foreign`: it is not TLS. Undefined while more is to come. */
  end?: 'done' | 'alert' | 'foreign';
  /** The alert's code. */
  alert?: number;
}

export function readFlight(data: Buffer): Flight {
  const { handshake, end, alert } = readRecords(data);
  const flight: Flight = { certificates: [], alert };
  try {
    for (let at = 0; at + 4 <= handshake.length && !flight.end; ) {
      const next = at + 4 + handshake.readUIntBE(at + 1, 3);
      if (next > handshake.length) break;
      readMessage(handshake.readUInt8(at), handshake.subarray(at + 4, next), flight);
      at = next;
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    flight.end = 'foreign';
  }
  flight.end ??= end;
  return flight;
}

/** A message may span records, and a record may hold several messages. */
function readRecords(data: Buffer): Pick<Flight, 'end' | 'alert'> & { handshake: Buffer } {
  const fragments: Buffer[] = [];
  let end: Flight['end'];
  let alert: number | undefined;
  for (let at = 0; at < data.length && !end; ) {
    const type = data.readUInt8(at);
    if (!Object.values(RECORD).includes(type) || (data[at + 1] ?? 3) !== 3) end = 'foreign';
    if (end || at + 5 > data.length) break;
    const next = at + 5 + data.readUInt16BE(at + 3);
    const fragment = data.subarray(at + 5, next);
    if (type === RECORD.handshake) fragments.push(fragment);
    // After a warning about the name, the handshake goes on.
    const isNameWarning = fragment[0] === WARNING && fragment[1] === UNRECOGNISED_NAME;
    if (type === RECORD.alert && fragment.length >= 2 && !isNameWarning) {
      end = 'alert';
      alert = fragment[1];
    }
    at = next;
  }
  return { handshake: Buffer.concat(fragments), end, alert };
}

function readMessage(type: number, body: Buffer, flight: Flight): void {
  if (type === MESSAGE.serverHello) {
    flight.hello = readHello(body);
    if (flight.hello.version === TLS_13) flight.end = 'done';
  } else if (!flight.hello) {
    flight.end = 'foreign';
  } else if (type === MESSAGE.certificate) {
    for (let at = 3; at + 3 <= body.length; at += 3 + body.readUIntBE(at, 3)) {
      flight.certificates.push(Buffer.from(body.subarray(at + 3, at + 3 + body.readUIntBE(at, 3))));
    }
  } else if (type === MESSAGE.serverKeyExchange) {
    flight.keyExchange = body;
  } else if (type === MESSAGE.serverHelloDone) {
    flight.end = 'done';
  }
}

function readHello(body: Buffer): { version: number; suite: number } {
  const suiteAt = 2 + 32 + 1 + body.readUInt8(34);
  const hello = { version: body.readUInt16BE(0), suite: body.readUInt16BE(suiteAt) };
  for (let at = suiteAt + 2 + 1 + 2; at + 4 <= body.length; at += 4 + body.readUInt16BE(at + 2)) {
    if (body.readUInt16BE(at) === SUPPORTED_VERSIONS) hello.version = body.readUInt16BE(at + 4);
  }
  return hello;
}

/** The size of the prime that opens a finite-field ServerKeyExchange. */
export function primeBitsOf(keyExchange: Buffer): number | undefined {
  if (keyExchange.length < 3) return undefined;
  const prime = keyExchange.subarray(2, 2 + keyExchange.readUInt16BE(0));
  const first = prime.findIndex((byte) => byte !== 0);
  return first < 0 ? undefined : (prime.length - first - 1) * 8 + prime.readUInt8(first).toString(2).length;
}
