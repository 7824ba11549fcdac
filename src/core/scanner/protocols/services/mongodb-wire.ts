export const OP_REPLY = 1;
export const OP_MSG = 2013;
export const HEADER_BYTES = 16;
const OP_QUERY = 2004;
const REQUEST_ID = 1;
const SECONDARY_OK = 4;

interface Command {
  [name: string]: number | string | boolean | Command;
}

function int32(...values: number[]): Buffer {
  const bytes = Buffer.alloc(4 * values.length);
  for (const [index, value] of values.entries()) bytes.writeInt32LE(value, 4 * index);
  return bytes;
}

function bson(document: Command): Buffer {
  const fields = Object.entries(document).flatMap(([name, value]) => {
    const head = (type: number): Buffer => Buffer.from(`${String.fromCharCode(type)}${name}\0`);
    if (typeof value === 'number') return [head(0x10), int32(value)];
    if (typeof value === 'boolean') return [head(0x08), Buffer.of(Number(value))];
    if (typeof value === 'object') return [head(0x03), bson(value)];
    return [head(0x02), int32(Buffer.byteLength(value) + 1), Buffer.from(`${value}\0`)];
  });
  const body = Buffer.concat([...fields, Buffer.of(0)]);
  return Buffer.concat([int32(body.length + 4), body]);
}

function message(opCode: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  return Buffer.concat([int32(HEADER_BYTES + body.length, REQUEST_ID, 0, opCode), body]);
}

/** A command for the `admin` database, as servers before 3.6 take it. */
export function legacyCommand(command: Command): Buffer {
  return message(OP_QUERY, int32(SECONDARY_OK), Buffer.from('admin.$cmd\0'), int32(0, -1), bson(command));
}

export function modernCommand(command: Command): Buffer {
  return message(OP_MSG, int32(0), Buffer.of(0), bson({ ...command, $db: 'admin' }));
}

export function isWholeMessage(response: Buffer): boolean {
  return response.length > HEADER_BYTES && response.readInt32LE(0) <= response.length;
}

/** The first field of that name that holds a double or a 32-bit integer. */
export function numberIn(response: Buffer, name: string): number | undefined {
  const valueAt = (type: string, bytes: number): number | undefined => {
    const at = response.indexOf(`${type}${name}\0`, HEADER_BYTES, 'latin1');
    const start = at + name.length + 2;
    return at >= 0 && start + bytes <= response.length ? start : undefined;
  };
  const [double, integer] = [valueAt('\x01', 8), valueAt('\x10', 4)];
  if (double !== undefined) return response.readDoubleLE(double);
  return integer === undefined ? undefined : response.readInt32LE(integer);
}
