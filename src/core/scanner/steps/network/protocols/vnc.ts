import type { Unit } from '../../../engine/step.js';
import { type ServicePlace, talk, unexpected } from '../protocol-session.js';
import { nmapScript, type Proof } from '../service-check.js';

const NO_AUTHENTICATION = 1;

/** Reads the security types on offer, and chooses none. */
export function examineVnc(place: ServicePlace, unit: Unit): Promise<{ open?: Proof }> {
  return talk(place, unit, async (session) => {
    const greeting = await session.say('', /\n/);
    if (!/^RFB \d{3}\.\d{3}$/.test(greeting)) throw unexpected(greeting);
    // Before version 3.7 the server names one type, in four bytes, and not a list.
    const hasList = greeting >= 'RFB 003.007';
    const request = greeting >= 'RFB 003.008' ? 'RFB 003.008' : hasList ? 'RFB 003.007' : 'RFB 003.003';
    const response = await session.ask(
      `${request}\n`,
      (heard) => heard.length > (hasList ? (heard[0] ?? 0) : 3),
    );
    const types = hasList ? [...response.subarray(1, 1 + (response[0] ?? 0))] : [response.readUInt32BE(0)];
    if (!types.some(Boolean)) throw unexpected('the VNC server turned the connection away');
    if (!types.includes(NO_AUTHENTICATION)) return {};

    const open = {
      summary: 'The VNC server offers the security type None',
      exchanges: [{ request, response: `Security types: ${types.join(', ')}` }],
      command: nmapScript(place, 'vnc-info'),
    };
    return { open };
  });
}
