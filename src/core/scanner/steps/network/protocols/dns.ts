import { randomInt } from 'node:crypto';
import dnsPacket, { type DecodedPacket } from 'dns-packet';
import { classifyAddress } from '../../../../platform/net/address.js';
import { rcodeOf } from '../../../../platform/net/dns-query/answer.js';
import { shellLine } from '../../../../shared/support/text.js';
import type { Unit } from '../../../engine/step.js';
import { dnsFrameLength, dnsResponseIn } from '../../../protocols/services/dns.js';
import { type ServicePlace, talk, unexpected } from '../protocol-session.js';
import type { Proof } from '../service-check.js';

/** Reserved for examples. A name under .invalid would prove nothing, as resolvers answer it themselves. */
const FOREIGN_NAMES = ['example.com', 'example.net'];

export async function examineDns(place: ServicePlace, unit: Unit): Promise<{ recursion?: Proof }> {
  for (const name of FOREIGN_NAMES) {
    const response = await ask(name, place, unit);
    if (response.flag_aa) continue;
    const status = rcodeOf(response);
    const answers = response.answers?.length ?? 0;
    const hasResolved = status === 'NOERROR' && answers > 0;
    // A resolver that cannot reach the Internet still tries, or passes on another server's denial.
    const hasTried = status === 'SERVFAIL' || response.authorities?.some(({ type }) => type === 'SOA');
    if (!response.flag_ra || !(hasResolved || hasTried)) return {};

    const isPublic = (await unit.gate.addressesOf(place.host)).some(
      (address) => classifyAddress(address) === 'public',
    );
    const deed = hasResolved ? `resolved ${name}` : `offered recursion and tried to resolve ${name}`;
    const recursion: Proof = {
      summary: `The server ${deed}${isPublic ? '' : '. Its address is not public, so this may be its job'}`,
      severity: isPublic ? undefined : 'low',
      confidence: hasResolved ? 'confirmed' : 'likely',
      exchanges: [
        {
          request: `${name} A, recursion desired`,
          response: `${status}, recursion available, not authoritative, answers: ${answers}`,
        },
      ],
      command: shellLine('dig', place.tls ? '+tls' : '+tcp', '-p', place.port, `@${place.host}`, name, 'A'),
    };
    return { recursion };
  }
  return {};
}

async function ask(name: string, place: ServicePlace, unit: Unit): Promise<DecodedPacket> {
  const id = randomInt(0x10000);
  const query = dnsPacket.streamEncode({
    id,
    flags: dnsPacket.RECURSION_DESIRED,
    questions: [{ name, type: 'A' }],
  });
  const stream = await talk(place, unit, (session) =>
    session.ask(query, (heard) => dnsFrameLength(heard) !== undefined),
  );
  const response = dnsResponseIn(stream);
  if (response?.id !== id) throw unexpected('it is no answer to the DNS query');
  return response;
}
