import { NetError } from '../../../../platform/net/errors.js';
import { formatEndpoint } from '../../../../platform/net/host.js';
import { shellLine } from '../../../../shared/support/text.js';
import type { Unit } from '../../../engine/step.js';
import { CODED_RESPONSE } from '../../../protocols/tls/starttls.js';
import { MARKER_PREFIX } from '../../../web/pages/marker.js';
import { type ProtocolSession, type ServicePlace, talk, unexpected } from '../protocol-session.js';
import { type Proof, typedAt } from '../service-check.js';

/** No secret: RFC 1635 has a guest give an e-mail address. */
const GUEST_ADDRESS = 'anonymous@parapet.invalid';
const WANTS_TLS = /TLS|SSL|encrypt|clear.?text|secure/i;

type SignInOffer = Proof | 'refused' | 'may need TLS';

export async function examineFtp(place: ServicePlace, unit: Unit): Promise<{ anonymous?: Proof }> {
  const visit = (overTls: boolean): Promise<SignInOffer> =>
    talk(place, unit, async (session) => {
      await greet(session);
      if (overTls && !(await secure(session))) return 'refused';
      return signInAsGuest(session, place, overTls);
    });
  const first = await visit(false);
  const last = first === 'may need TLS' && !place.tls ? await visit(true) : first;
  return typeof last === 'string' ? {} : { anonymous: last };
}

/** Gives a made-up name, and leaves when the server asks for its password. */
export function examineFtpSignIn(place: ServicePlace, unit: Unit): Promise<{ clearText?: Proof }> {
  const request = `USER ${MARKER_PREFIX}`;
  return talk(place, unit, async (session) => {
    await greet(session);
    const response = await command(session, request);
    session.leaveWith('QUIT\r\n');
    // An anonymous-only server takes no passwords.
    if (!response.startsWith('331') || /any password|guest login|anonymous/i.test(response)) return {};
    const summary = 'The FTP server asks for a password on a connection without TLS';
    return {
      clearText: { summary, exchanges: session.transcript, command: typedAt(place, request, 'QUIT') },
    };
  });
}

async function signInAsGuest(
  session: ProtocolSession,
  place: ServicePlace,
  overTls: boolean,
): Promise<SignInOffer> {
  let response = await command(session, 'USER anonymous');
  if (!/^[23]/.test(response)) return 'may need TLS';
  if (response.startsWith('331')) response = await command(session, `PASS ${GUEST_ADDRESS}`);
  session.leaveWith('QUIT\r\n');
  if (!response.startsWith('230')) return WANTS_TLS.test(response) ? 'may need TLS' : 'refused';

  const url = `${place.tls ? 'ftps' : 'ftp'}://${formatEndpoint(place)}/`;
  return {
    summary: `The FTP server let anonymous in${overTls ? ' over TLS' : ''}. No folder was listed`,
    exchanges: session.transcript,
    command: shellLine('curl', '-svgkI', overTls && '--ssl-reqd', '-u', `anonymous:${GUEST_ADDRESS}`, url),
  };
}

async function greet(session: ProtocolSession): Promise<void> {
  const greeting = await command(session, '');
  if (!greeting.startsWith('220')) throw unexpected(greeting);
}

async function secure(session: ProtocolSession): Promise<boolean> {
  const isAgreed = (await command(session, 'AUTH TLS')).startsWith('234');
  if (isAgreed) await session.startTls();
  return isAgreed;
}

/** A 4xx code is a temporary failure, unless it only asks for TLS, as Pure-FTPd's does. */
async function command(session: ProtocolSession, line: string): Promise<string> {
  const response = await session.say(line, CODED_RESPONSE);
  if (response.startsWith('4') && !WANTS_TLS.test(response))
    throw new NetError('reset', unexpected(response).message);
  return response;
}
