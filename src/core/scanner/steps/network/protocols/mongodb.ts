import { shellLine } from '../../../../shared/support/text.js';
import type { Unit } from '../../../engine/step.js';
import {
  isWholeMessage,
  legacyCommand,
  modernCommand,
  numberIn,
} from '../../../protocols/services/mongodb-wire.js';
import { markerFor } from '../../../web/pages/marker.js';
import { type ServicePlace, talk, unexpected } from '../protocol-session.js';
import type { Proof } from '../service-check.js';

const FIRST_WIRE_VERSION_WITH_OP_MSG = 6;
const UNAUTHORIZED = 13;

// A collection that nobody has made. Listing databases would prove less: a new server lets localhost do that.
const COMMAND = { count: markerFor('collection') };

export function examineMongodb(place: ServicePlace, unit: Unit): Promise<{ open?: Proof }> {
  return talk(place, unit, async (session) => {
    const hello = await session.ask(legacyCommand({ isMaster: 1 }), isWholeMessage);
    // An arbiter holds no data.
    if (hello.includes('\x08arbiterOnly\0\x01')) return {};
    const isModern = (numberIn(hello, 'maxWireVersion') ?? 0) >= FIRST_WIRE_VERSION_WITH_OP_MSG;
    const message = isModern
      ? modernCommand({ ...COMMAND, $readPreference: { mode: 'secondaryPreferred' } })
      : legacyCommand(COMMAND);
    const response = await session.ask(message, isWholeMessage);

    if (numberIn(response, 'ok') === 1 && numberIn(response, 'n') !== undefined) {
      const request = JSON.stringify(COMMAND);
      const tls = place.tls ? ['--tls', '--tlsAllowInvalidCertificates'] : [];
      const client = ['mongosh', '--host', place.host, '--port', place.port, ...tls];
      const open = {
        summary: 'MongoDB counted the documents of a made-up collection for a client that had not signed in',
        exchanges: [{ request, response: 'n: 0, ok: 1' }],
        command: shellLine(...client, '--eval', `db.adminCommand(${request})`),
      };
      return { open };
    }
    const code = numberIn(response, 'code');
    if (code === UNAUTHORIZED || /unauthorized|need to login/i.test(response.toString('latin1'))) return {};
    throw unexpected(`count failed with code ${code ?? 'none'}`);
  });
}
