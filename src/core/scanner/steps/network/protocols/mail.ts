import type { Unit } from '../../../engine/step.js';
import { CODED_RESPONSE } from '../../../protocols/tls/starttls.js';
import { MARKER_PREFIX } from '../../../web/pages/marker.js';
import { type ProtocolSession, type ServicePlace, talk, unexpected } from '../protocol-session.js';
import { type Proof, typedAt } from '../service-check.js';

const LINE = /\n/;

type Examination = (place: ServicePlace, unit: Unit) => Promise<{ clearText?: Proof }>;

/** @param offerIn Gives the way of signing in that would send a password as it is, if one is offered. */
function examination(
  protocol: string,
  goodbye: string,
  offerIn: (session: ProtocolSession) => Promise<string | undefined>,
): Examination {
  return (place, unit) =>
    talk(place, unit, async (session) => {
      const offer = await offerIn(session);
      session.leaveWith(`${goodbye}\r\n`);
      if (offer === undefined) return {};
      const exchanges = session.transcript.slice(1);
      const summary = `The ${protocol} server offers ${offer} on a connection without TLS`;
      const command = typedAt(place, ...exchanges.map(({ request }) => request), goodbye);
      return { clearText: { summary, exchanges, command } };
    });
}

async function expect(
  session: ProtocolSession,
  line: string,
  whole: RegExp,
  agreed: RegExp,
): Promise<string> {
  const response = await session.say(line, whole);
  if (!agreed.test(response)) throw unexpected(response);
  return response;
}

export const examineSmtp = examination('SMTP', 'QUIT', async (session) => {
  await expect(session, '', CODED_RESPONSE, /^220/);
  // A server too old for EHLO has no AUTH either.
  const extensions = await expect(session, 'EHLO parapet.invalid', CODED_RESPONSE, /^(?:250|50[02])/);
  const mechanism = /^250[ -]AUTH\b.*?[ =](PLAIN|LOGIN)(?![\w-])/im.exec(extensions)?.[1];
  return mechanism && `AUTH ${mechanism}`;
});

export const examineImap = examination('IMAP', 'a2 LOGOUT', async (session) => {
  await expect(session, '', LINE, /^\* OK/i);
  const capabilities = await expect(session, 'a1 CAPABILITY', /^a1 .*\r?\n/m, /^a1 OK/im);
  // Some servers list mechanisms that they allow only after STARTTLS.
  return /\bLOGINDISABLED\b/i.test(capabilities) ? undefined : 'LOGIN';
});

export const examinePop3 = examination('POP3', 'QUIT', async (session) => {
  await expect(session, '', LINE, /^\+OK/);
  const capabilities = await session.say('CAPA', /^-ERR.*\r?\n|\n\.\r?\n/);
  const sasl = /^SASL\b.*? (PLAIN|LOGIN)(?![\w-])/im.exec(capabilities)?.[1];
  if (sasl) return `SASL ${sasl}`;
  if (capabilities.startsWith('+OK') && !/^USER\b/im.test(capabilities)) return undefined;
  return (await session.say(`USER ${MARKER_PREFIX}`, LINE)).startsWith('+OK') ? 'USER and PASS' : undefined;
});
