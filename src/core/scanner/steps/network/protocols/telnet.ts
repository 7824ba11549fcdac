import { NetError } from '../../../../platform/net/errors.js';
import { shellLine } from '../../../../shared/support/text.js';
import type { Unit } from '../../../engine/step.js';
import { telnet } from '../../../protocols/services/remote-desktops.js';
import { type ServicePlace, talk, unexpected } from '../protocol-session.js';
import type { Proof } from '../service-check.js';

const MIN_NEGOTIATION_LENGTH = 3;

/** Sends nothing. Telnet has no safe setting, so a closed port counts as the fix. */
export async function examineTelnet(place: ServicePlace, unit: Unit): Promise<{ clearText?: Proof }> {
  const greeting = await talk(place, unit, (session) =>
    session.ask('', (heard) => heard.toString('latin1').trim().length >= MIN_NEGOTIATION_LENGTH),
  ).catch((error: unknown) => {
    if (unit.onlyChecks && error instanceof NetError && error.kind === 'refused') return undefined;
    throw error;
  });
  if (!greeting) return {};

  const recognition = telnet.recognise(greeting);
  if (!recognition) throw unexpected(greeting.toString('latin1'));
  const response = `Telnet option negotiation\n${recognition.banner?.slice(0, 200) ?? ''}`.trim();
  const clearText = {
    summary: 'The port speaks Telnet, which encrypts nothing',
    exchanges: [{ request: '(connect)', response }],
    command: shellLine('telnet', place.host, place.port),
  };
  return { clearText };
}
