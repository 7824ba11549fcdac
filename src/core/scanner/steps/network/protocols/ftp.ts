import { NetError } from '../../../../platform/net/errors.js';
import { formatEndpoint } from '../../../../platform/net/host.js';
import { shellLine } from '../../../../shared/support/text.js';
import type { Unit } from '../../../engine/step.js';
import { CODED_REPLY } from '../../../protocols/tls/starttls.js';
import { MARKER_PREFIX } from '../../../web/pages/marker.js';
import { type Dialogue, type ServicePlace, talk, unexpected } from '../dialogue.js';
import { type Proof, typedAt } from '../service-check.js';

/** No secret: RFC 1635 has a guest give an e-mail address. */
const GUEST_ADDRESS = 'anonymous@parapet.invalid';
const WANTS_TLS = /TLS|SSL|encrypt|clear.?text|secure/i;

type Reception = Proof | 'refused' | 'may need TLS';

export async function examineFtp(place: ServicePlace, unit: Unit): Promise<{ anonymous?: Proof }> {
  const visit = (overTls: boolean): Promise<Reception> =>
    talk(place, unit, async (dialogue) => {
      await greet(dialogue);
      if (overTls && !(await secure(dialogue))) return 'refused';
      return signInAsGuest(dialogue, place, overTls);
    });
  const first = await visit(false);
  const last = first === 'may need TLS' && !place.tls ? await visit(true) : first;
  return typeof last === 'string' ? {} : { anonymous: last };
}

/** Gives a made-up name, and leaves when the server asks for its password. */
export function examineFtpSignIn(place: ServicePlace, unit: Unit): Promise<{ clearText?: Proof }> {
  const request = `USER ${MARKER_PREFIX}`;
  return talk(place, unit, async (dialogue) => {
    await greet(dialogue);
    const reply = await command(dialogue, request);
    dialogue.leaveWith('QUIT\r\n');
    // A server for guests only has no password to lose.
    if (!reply.startsWith('331') || /any password|guest login|anonymous/i.test(reply)) return {};
    const summary = 'The FTP server asks for a password on a connection without TLS';
    return {
      clearText: { summary, exchanges: dialogue.transcript, command: typedAt(place, request, 'QUIT') },
    };
  });
}

async function signInAsGuest(dialogue: Dialogue, place: ServicePlace, overTls: boolean): Promise<Reception> {
  let reply = await command(dialogue, 'USER anonymous');
  if (!/^[23]/.test(reply)) return 'may need TLS';
  if (reply.startsWith('331')) reply = await command(dialogue, `PASS ${GUEST_ADDRESS}`);
  dialogue.leaveWith('QUIT\r\n');
  if (!reply.startsWith('230')) return WANTS_TLS.test(reply) ? 'may need TLS' : 'refused';

  const url = `${place.tls ? 'ftps' : 'ftp'}://${formatEndpoint(place)}/`;
  return {
    summary: `The FTP server let anonymous in${overTls ? ' over TLS' : ''}. No folder was listed`,
    exchanges: dialogue.transcript,
    command: shellLine('curl', '-svgkI', overTls && '--ssl-reqd', '-u', `anonymous:${GUEST_ADDRESS}`, url),
  };
}

async function greet(dialogue: Dialogue): Promise<void> {
  const greeting = await command(dialogue, '');
  if (!greeting.startsWith('220')) throw unexpected(greeting);
}

async function secure(dialogue: Dialogue): Promise<boolean> {
  const isAgreed = (await command(dialogue, 'AUTH TLS')).startsWith('234');
  if (isAgreed) await dialogue.startTls();
  return isAgreed;
}

/** A code from 400 is a passing fault, unless it only asks for TLS, as Pure-FTPd's does. */
async function command(dialogue: Dialogue, line: string): Promise<string> {
  const reply = await dialogue.say(line, CODED_REPLY);
  if (reply.startsWith('4') && !WANTS_TLS.test(reply)) throw new NetError('reset', unexpected(reply).message);
  return reply;
}
