import { shellLine } from '../../../../shared/support/text.js';
import type { Unit } from '../../../engine/step.js';
import { markerFor } from '../../../web/pages/marker.js';
import { type ServicePlace, talk, unexpected } from '../protocol-session.js';
import type { Proof } from '../service-check.js';

const LINE = /\r\n/;
const REFUSED = /^-(?:NOAUTH|NOPERM|DENIED|ERR operation not permitted)/;
/** Redis gives these errors only after authentication has passed. */
const OBEYED = /^(?::\d|\*\d|-(?:MOVED|ASK|CLUSTERDOWN|LOADING|MASTERDOWN|BUSY) )/;

// PING would prove too little: an ACL may leave it open for health checks. A sentinel holds no keys.
const QUESTIONS = [`EXISTS ${markerFor('key')}`, 'SENTINEL MYID', 'DBSIZE'];

export function examineRedis(place: ServicePlace, unit: Unit): Promise<{ open?: Proof }> {
  return talk(place, unit, async (session) => {
    let response = '';
    for (const question of QUESTIONS) {
      response = await session.say(question, LINE);
      if (REFUSED.test(response)) return {};
      if (!OBEYED.test(response) && !/^\$40\b|^-ERR unknown sentinel subcommand/i.test(response)) continue;

      const tls = place.tls ? ['--tls', '--insecure'] : [];
      const words = question.split(' ');
      const open = {
        summary: `Redis ran ${words[0]} for a client that had not signed in`,
        exchanges: session.transcript.slice(-1),
        command: shellLine('redis-cli', '-h', place.host, '-p', place.port, ...tls, ...words),
      };
      return { open };
    }
    throw unexpected(response);
  });
}
