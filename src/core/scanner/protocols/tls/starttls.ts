import type { BufferedSocket } from '../../../platform/net/buffered-socket.js';
import { NetError } from '../../../platform/net/errors.js';
import type { StarttlsProtocol } from '../../../shared/contracts/tls.js';
import { truncate } from '../../../shared/support/text.js';

/** Its length, and the code 80877103. */
export const POSTGRES_SSL_REQUEST = Buffer.from('0000000804d2162f', 'hex');

interface Turn {
  /** Absent for the greeting. */
  say?: string | Buffer;
  /** Matches once the response is whole. */
  whole: RegExp;
  agreed: RegExp;
}

export const CODED_RESPONSE = /^\d{3}(?: .*)?\r?\n/m;
const LINE = /\n/;

/** The last command of each protocol asks for TLS. */
const NEGOTIATIONS: Record<StarttlsProtocol, Turn[]> = {
  smtp: [
    { whole: CODED_RESPONSE, agreed: /^220/ },
    { say: 'EHLO parapet.invalid\r\n', whole: CODED_RESPONSE, agreed: /^[25]/ },
    { say: 'STARTTLS\r\n', whole: CODED_RESPONSE, agreed: /^220/ },
  ],
  ftp: [
    { whole: CODED_RESPONSE, agreed: /^220/ },
    { say: 'AUTH TLS\r\n', whole: CODED_RESPONSE, agreed: /^234/ },
  ],
  imap: [
    { whole: LINE, agreed: /^\* (?:OK|PREAUTH)/i },
    { say: 'a1 STARTTLS\r\n', whole: /^(?:a1|\* BAD) .*\r?\n/im, agreed: /^a1 OK/im },
  ],
  pop3: [
    { whole: LINE, agreed: /^\+OK/ },
    { say: 'STLS\r\n', whole: LINE, agreed: /^\+OK/ },
  ],
  postgresql: [{ say: POSTGRES_SSL_REQUEST, whole: /./s, agreed: /^S/ }],
};

/** The server refused STARTTLS. */
export class StarttlsRefused extends Error {
  constructor(
    readonly request: string,
    readonly response: string,
  ) {
    super('The service does not offer STARTTLS');
  }
}

/** Negotiates on a plain connection until the server expects a ClientHello. */
export async function negotiateStarttls(
  socket: BufferedSocket,
  protocol: StarttlsProtocol,
  timeoutMs: number,
): Promise<void> {
  const turns = NEGOTIATIONS[protocol];
  for (const turn of turns) {
    if (turn.say) socket.write(turn.say);
    const { data, end } = await socket.read((heard) => turn.whole.test(heard.toString('latin1')), timeoutMs);
    const response = data.toString('latin1');
    if (end === 'timeout') throw new NetError('timeout', 'The STARTTLS negotiation timed out');
    if (end === 'complete' && turn.agreed.test(response)) continue;

    const shown = truncate(response.trim(), 200);
    // A busy server, as with code 421, has not said that it lacks TLS.
    if (turn !== turns.at(-1) || end === 'closed' || response.startsWith('421')) {
      throw new NetError('reset', `The server broke off before STARTTLS${shown && `: ${shown}`}`);
    }
    throw new StarttlsRefused(typeof turn.say === 'string' ? turn.say.trim() : 'SSLRequest', shown);
  }
}
