import type { CheckInfo, Detection } from '../../../engine/check.js';
import type { Unit } from '../../../engine/step.js';
import { type HttpReply, headerValue } from '../../../net/http/reply.js';
import { evidenceOf } from '../../http/evidence.js';
import { isGuard } from '../../http/inputs.js';
import { newMarker } from '../../http/marker.js';
import type { Field, Operation } from '../../http/operation.js';
import { sendOperation } from '../../http/sender.js';

const REFUSAL =
  /[cx]srf|forg(?:ery|ed)|(?:invalid|missing|bad|expired|security) (?:\w+ )?(?:token|origin|refer)|forbidden/gi;
const ONLY_READS = /search|filter|query|lookup|log.?in|sign.?in/i;
const SEARCH_FIELD = /^(?:q|query|search|keywords?)$/i;
const LOOKS_RANDOM = /^(?=.*\d)(?=.*[a-z])[\w+/=.:-]{16,}$/i;

export const csrf: CheckInfo & { run(operation: Operation, unit: Unit): Promise<Detection | undefined> } = {
  id: 'csrf',
  title: 'Cross-site request forgery (CSRF)',
  description:
    "The form is accepted from another site and without a token, so a page can submit it in its visitor's name.",
  severity: 'medium',
  cwe: [352],
  remediation:
    'Require a token that is tied to the session, or check the Origin header. Also set SameSite on the session cookie.',

  async run(operation, unit) {
    const { body } = operation;
    const url = new URL(operation.url);
    if (!body || body.type === 'json' || ONLY_READS.test(url.pathname)) return undefined;
    if (body.fields.some(({ name }) => SEARCH_FIELD.test(name))) return undefined;
    // A forger knows no password, and gains nothing where the browser adds no credentials.
    if (body.fields.some(({ type }) => type === 'password') || !unit.http.hasCrossSiteCredentials(url))
      return undefined;

    const from = (origin: string, site: string): Operation['headers'] => ({
      origin,
      referer: `${origin}/`,
      'sec-fetch-site': site,
    });
    const control = await sendOperation({ ...operation, headers: from(url.origin, 'same-origin') }, unit);
    if (control.status >= 400) return undefined;

    const fields = body.fields.filter((field) => !isToken(field));
    const forge = (): Promise<HttpReply> =>
      sendOperation(
        {
          ...operation,
          headers: from(`https://${newMarker()}.invalid`, 'cross-site'),
          body: { ...body, fields },
        },
        unit,
      );
    const forged = await forge();
    const repeat = isAlike(forged, control) ? await forge() : undefined;
    if (!repeat || !isAlike(repeat, control)) return undefined;

    const summary =
      'Sent from another origin and with no token, the form gets the same reply as from its own page';
    const evidence = evidenceOf(
      summary,
      [{ reply: forged }, { reply: control }, { reply: repeat }],
      unit.redactor,
    );
    // That it changed something cannot be seen from outside.
    return { location: operation.url, confidence: 'likely', evidence };
  },
};

function isToken(field: Field): boolean {
  return isGuard(field) || (field.type === 'hidden' && LOOKS_RANDOM.test(field.value));
}

function isAlike(forged: HttpReply, control: HttpReply): boolean {
  const outcomeOf = (reply: HttpReply): string => {
    const refusals = reply.body.toString('latin1', 0, 200_000).match(REFUSAL)?.length ?? 0;
    return [reply.status, headerValue(reply, 'location')?.replace(/\d+/g, ''), refusals].join();
  };
  const lengths = [forged.body.length, control.body.length];
  return outcomeOf(forged) === outcomeOf(control) && Math.min(...lengths) >= 0.8 * Math.max(...lengths);
}
