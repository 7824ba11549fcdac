import { type HttpReply, headerValue } from '../../../net/http/reply.js';
import { evidenceOf } from '../../http/evidence.js';
import { newMarker } from '../../http/marker.js';
import type { PageProbe } from '../page-probe.js';

export const permissiveCors: PageProbe = {
  id: 'cors-misconfiguration',
  title: 'CORS allows untrusted origins with credentials',
  description: "Another site's script can read this reply with its visitor's cookies.",
  severity: 'high',
  cwe: [942, 346],
  remediation: 'Compare the Origin header with a fixed list of whole origins, and never allow "null".',

  async run({ url, reply: control }, { http, redactor }) {
    const spellings = [
      (stranger: string) => `https://${stranger}.invalid`,
      // For checks that look only at the start of the origin, or anywhere in it.
      (stranger: string) => `${url.protocol}//${url.hostname}.${stranger}.invalid`,
      (stranger: string) => `${url.origin}.${stranger}.invalid`,
      () => 'null',
    ];
    const ask = (origin: string): Promise<HttpReply> =>
      http.send({ url, headers: { origin } }, { wantsBody: () => false });

    // Every loose check passes one of the last two, so they decide whether to go on.
    const openers = await Promise.all(spellings.slice(-2).map((spell) => ask(spell(newMarker()))));
    if (!openers.some(isAllowed)) return undefined;

    for (const spell of spellings) {
      const reply = await ask(spell(newMarker()));
      const repeat = isAllowed(reply) ? await ask(spell(newMarker())) : undefined;
      if (!repeat || !isAllowed(repeat)) continue;
      const summary = `The origin ${reply.request.headers?.origin} may read the reply, with credentials`;
      return {
        location: url.href,
        evidence: evidenceOf(summary, [{ reply }, { reply: control }, { reply: repeat }], redactor),
      };
    }
    return undefined;
  },
};

/** Without credentials, or with `*`, a stranger reads only what is public anyway. */
function isAllowed(reply: HttpReply): boolean {
  const isNamed = headerValue(reply, 'access-control-allow-origin') === reply.request.headers?.origin;
  return isNamed && headerValue(reply, 'access-control-allow-credentials') === 'true';
}
