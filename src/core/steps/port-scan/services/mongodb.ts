import { type Service, textOf } from './service.js';

const OP_REPLY = 1;
const OP_QUERY = 2004;
const OP_MSG = 2013;
const HEADER_BYTES = 16;
const REQUEST_ID = 1;

function int32(...values: number[]): Buffer {
  const bytes = Buffer.alloc(4 * values.length);
  for (const [index, value] of values.entries()) bytes.writeInt32LE(value, 4 * index);
  return bytes;
}

/** The BSON document `{ [name]: 1 }`, with `$db: "admin"` where the message has no other place for it. */
function command(name: string, namesDatabase: boolean): Buffer {
  const database = namesDatabase ? [Buffer.from('\x02$db\0'), int32(6), Buffer.from('admin\0')] : [];
  const fields = Buffer.concat([Buffer.from(`\x10${name}\0`), int32(1), ...database, Buffer.of(0)]);
  return Buffer.concat([int32(fields.length + 4), fields]);
}

function message(opCode: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  return Buffer.concat([int32(HEADER_BYTES + body.length, REQUEST_ID, 0, opCode), body]);
}

function legacyQuery(name: string): Buffer {
  return message(OP_QUERY, int32(0), Buffer.from('admin.$cmd\0'), int32(0, -1), command(name, false));
}

function versionIn(reply: Buffer): string | undefined {
  const field = Buffer.from('\x02version\0');
  const at = reply.indexOf(field);
  return at < 0 ? undefined : /^\d[\w.-]*/.exec(textOf(reply.subarray(at + field.length + 4)))?.[0];
}

export const mongodb: Service = {
  name: 'mongodb',
  // The one legacy query that every version still answers.
  probe: legacyQuery('isMaster'),

  recognise(reply) {
    const isReply = reply.length > HEADER_BYTES && [OP_REPLY, OP_MSG].includes(reply.readInt32LE(12));
    const isWhole =
      isReply && reply.readInt32LE(0) <= reply.length && /ismaster|maxWireVersion|ok\0/i.test(textOf(reply));
    const scoldsHttp = textOf(reply).includes('you are trying to access MongoDB over HTTP');
    return isWhole || scoldsHttp ? { product: 'MongoDB', version: versionIn(reply) } : undefined;
  },

  async enquire(known, ask) {
    const modern = message(OP_MSG, int32(0), Buffer.of(0), command('buildInfo', true));
    return {
      version:
        known.version ?? versionIn(await ask(modern)) ?? versionIn(await ask(legacyQuery('buildInfo'))),
    };
  },
};
