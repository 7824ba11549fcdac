import { HEADER_BYTES, legacyCommand, modernCommand, OP_MSG, OP_REPLY } from './mongodb-wire.js';
import { type Service, textOf } from './service.js';

function versionIn(response: Buffer): string | undefined {
  const field = Buffer.from('\x02version\0');
  const at = response.indexOf(field);
  return at < 0 ? undefined : /^\d[\w.-]*/.exec(textOf(response.subarray(at + field.length + 4)))?.[0];
}

export const mongodb: Service = {
  name: 'mongodb',
  // The one legacy query that every version still answers.
  probe: legacyCommand({ isMaster: 1 }),

  recognise(response) {
    const isResponse =
      response.length > HEADER_BYTES && [OP_REPLY, OP_MSG].includes(response.readInt32LE(12));
    const isWhole =
      isResponse &&
      response.readInt32LE(0) <= response.length &&
      /ismaster|maxWireVersion|ok\0/i.test(textOf(response));
    const scoldsHttp = textOf(response).includes('you are trying to access MongoDB over HTTP');
    return isWhole || scoldsHttp ? { product: 'MongoDB', version: versionIn(response) } : undefined;
  },

  async enquire(known, ask) {
    const modern = modernCommand({ buildInfo: 1 });
    return {
      version:
        known.version ??
        versionIn(await ask(modern)) ??
        versionIn(await ask(legacyCommand({ buildInfo: 1 }))),
    };
  },
};
