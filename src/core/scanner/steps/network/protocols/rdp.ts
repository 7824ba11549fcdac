import { shellLine } from '../../../../shared/support/text.js';
import type { Unit } from '../../../engine/step.js';
import { RDP_PROTOCOLS, rdp, rdpRequest } from '../../../protocols/services/remote-desktops.js';
import { type ServicePlace, talk, unexpected } from '../protocol-session.js';
import type { Proof } from '../service-check.js';

const NEGOTIATION_AT = 11;
const NEGOTIATION_BYTES = 8;
const ACCEPTED = 2;

const NAMES = new Map([
  [RDP_PROTOCOLS.legacy, 'standard RDP security'],
  [RDP_PROTOCOLS.tls, 'TLS without CredSSP'],
]);

/** Offers each security protocol that comes without NLA, and leaves after the server's choice. */
export async function examineRdp(place: ServicePlace, unit: Unit): Promise<{ withoutNla?: Proof }> {
  const offer = async (protocols: number): Promise<number | 'refused' | undefined> => {
    const response = await talk(place, unit, (session) => session.attempt(rdpRequest(protocols), isWhole));
    if (!response || !rdp.recognise(response)) return undefined;
    // Servers from before the negotiation existed just confirm.
    if (response.length < NEGOTIATION_AT + NEGOTIATION_BYTES) return RDP_PROTOCOLS.legacy;
    return response[NEGOTIATION_AT] === ACCEPTED ? response.readUInt32LE(NEGOTIATION_AT + 4) : 'refused';
  };

  let hasAnswered = false;
  for (const [protocol, name] of NAMES) {
    const choice = await offer(protocol);
    if (choice === protocol) return { withoutNla: proofOf(place, protocol, name) };
    hasAnswered ||= choice !== undefined;
  }
  if (hasAnswered || (await offer(RDP_PROTOCOLS.tls | RDP_PROTOCOLS.credSsp)) === RDP_PROTOCOLS.credSsp)
    return {};
  throw unexpected('no RDP connection was confirmed or refused');
}

function proofOf({ host, port }: ServicePlace, protocol: number, name: string): Proof {
  const escaped = [...rdpRequest(protocol)].map((byte) => `\\${byte.toString(8)}`).join('');
  return {
    summary: `The server accepts ${name}, which comes without Network Level Authentication`,
    exchanges: [
      {
        request: `Connection request, offering ${name}`,
        response: 'Confirmed. A refusal has 03 as its twelfth byte',
      },
    ],
    command: `${shellLine('printf', escaped)} | ${shellLine('nc', '-w', 5, host, port)} | od -An -tx1`,
  };
}

function isWhole(response: Buffer): boolean {
  return response.length >= 4 && response.length >= response.readUInt16BE(2);
}
