import type { Unit } from '../../../engine/step.js';
import { type HttpReply, headerValue } from '../../../net/http/reply.js';
import { evidenceOf } from '../../http/evidence.js';
import type { PageProbe } from '../page-probe.js';
import { newStranger } from '../stranger.js';

/** The origin of a sandboxed frame, which any site can make. */
const SANDBOXED = 'null';

/** Fetches a page so that the same request opens this check. A server may refuse that, and is then asked plainly. */
export async function fetchFromSandbox(url: URL, { http }: Unit): Promise<HttpReply> {
  const reply = await http.send({ url, headers: { origin: SANDBOXED } });
  return reply.status >= 400 && reply.status !== 404 && !isAllowed(reply) ? http.get(url) : reply;
}

export const permissiveCors: PageProbe = {
  id: 'cors-misconfiguration',
  title: 'CORS allows untrusted origins with credentials',
  description: "Another site's script can read this reply with its visitor's cookies.",
  severity: 'high',
  cwe: [942, 346],
  remediation: 'Compare the Origin header with a fixed list of whole origins, and never allow "null".',

  async run({ url, reply: first }, { http, redactor }) {
    const spellings = [
      (stranger: string) => `https://${stranger}`,
      // For checks that look only at the start of the origin, or anywhere in it.
      (stranger: string) => `${url.protocol}//${url.hostname}.${stranger}`,
      (stranger: string) => `${url.origin}.${stranger}`,
      () => SANDBOXED,
    ];
    const ask = (origin: string): Promise<HttpReply> =>
      http.send({ url, headers: { origin } }, { wantsBody: () => false });

    // Every loose check passes one of the last two, so they decide whether to go on.
    if (!isAllowed(first) && !isAllowed(await ask(`${url.origin}.${newStranger()}`))) return undefined;

    for (const spell of spellings) {
      const reply = await ask(spell(newStranger()));
      const repeat = isAllowed(reply) ? await ask(spell(newStranger())) : undefined;
      if (!repeat || !isAllowed(repeat)) continue;
      const control = await http.get(url, { wantsBody: () => false });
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
