import type { CheckInfo, Detection } from '../../../engine/check.js';
import type { Unit } from '../../../engine/step.js';
import { evidenceOf } from '../../../web/pages/evidence.js';
import { type ProbeResponse, probeResponseOf, showing } from '../../../web/probing/probe.js';
import { sendTemplate } from '../../../web/probing/sender.js';
import { signsOf } from '../../../web/probing/words.js';
import { formFieldsOf, isCsrfHeader, withTokens } from '../../../web/requests/csrf-tokens.js';
import type { Field, RequestTemplate } from '../../../web/requests/request-template.js';
import { COMMAND_FIELD } from '../../../web/requests/request-template.js';
import { newForeignHost } from '../foreign-origin.js';

const ONLY_READS = /search|filter|query|lookup|log.?in|sign.?in/i;
const SEARCH_FIELD = /^(?:q|query|search|keywords?)$/i;
const READING_COMMAND =
  /\b(?:diff|compare|preview|search|filter|sort|view|show|recent|revisions|look.?up|calculate)\b/i;

export const csrf: CheckInfo & {
  run(template: RequestTemplate, unit: Unit): Promise<Detection | undefined>;
} = {
  id: 'csrf',
  title: 'Cross-site request forgery (CSRF)',
  description:
    "The form is accepted from another site and without a token, so a page can submit it in its visitor's name.",
  severity: 'medium',
  cwe: [352],
  remediation:
    'Require a token that is tied to the session, or check the Origin header. Also set SameSite on the session cookie.',
  topics: ['application'],
  fix: {
    action: 'Protect forms from cross-site requests',
    advice: {
      express: 'refuse a POST whose Origin header is not your own, in a middleware before the routes.',
      wordpress: 'put wp_nonce_field() in the form, and check it with wp_verify_nonce().',
      laravel: 'put @csrf in the form, and keep its route in the web group and off the list of exceptions.',
      php: 'keep bin2hex(random_bytes(32)) in the session, put it in the form, and compare with hash_equals().',
      django: 'keep CsrfViewMiddleware on, put {% csrf_token %} in the form, and remove @csrf_exempt.',
      flask: "turn on Flask-WTF's CSRFProtect(app), and put csrf_token() in a hidden field of the form.",
      spring: "remove the call that disables Spring Security's csrf(), and put its token in the form.",
      aspnet: 'put [ValidateAntiForgeryToken] on the action, and @Html.AntiForgeryToken() in the form.',
      rails: 'use protect_from_forgery with: :exception, and remove skip_forgery_protection.',
    },
  },
  imported: { cwe: [352] },

  async run(template, unit) {
    const { body, method, hazard } = template;
    const fields = formFieldsOf(template);
    // Most GET forms only show something, even with a token.
    if (
      method === 'GET' ? hazard !== 'action-word' && hazard !== 'confirmation' : !body || !('fields' in body)
    )
      return undefined;
    const url = new URL(template.url);
    if (ONLY_READS.test(url.pathname)) return undefined;
    // A form of another site cannot set a header.
    if (Object.keys(template.headers).some(isCsrfHeader)) return undefined;
    if (fields.some(onlyReads)) return undefined;
    // A forger knows no password, and gains nothing where the browser adds no credentials.
    if (fields.some(({ type }) => type === 'password') || !unit.http.hasCrossSiteCredentials(url))
      return undefined;

    const from = (origin: string, site: string): RequestTemplate['headers'] => ({
      origin,
      referer: `${origin}/`,
      'sec-fetch-site': site,
    });
    const send = async (changes: Partial<RequestTemplate>): Promise<ProbeResponse> =>
      probeResponseOf(
        await sendTemplate({ ...template, ...changes }, unit, { original: template, follows: true }),
        unit,
      );
    const submit = (): Promise<ProbeResponse> => send({ headers: from(url.origin, 'same-origin') });
    const forge = (): Promise<ProbeResponse> =>
      send({
        ...withTokens(template, () => undefined),
        headers: from(`https://${newForeignHost()}`, 'cross-site'),
      });

    const control = await submit();
    if (control.response.status >= 400) return undefined;
    const forged = await forge();
    if (forged.response.status !== control.response.status) return undefined;
    // In this order, what the page gains or loses meanwhile is not taken for a difference.
    const repeat = await forge();
    if (isToldApart([forged, repeat], [control, await submit()])) return undefined;

    const summary =
      'Sent from another origin and with no token, the form gets the same response as from its own page';
    const evidence = evidenceOf(summary, [showing(forged), showing(control), showing(repeat)], unit.redactor);
    // That it changed something cannot be seen from outside.
    return { location: template.url, confidence: 'likely', evidence };
  },
};

/** A search box, or a button or a hidden command that only shows something. */
function onlyReads({ name, type, value }: Field): boolean {
  const isCommand = type === 'submit' || (type === 'hidden' && COMMAND_FIELD.test(name));
  return SEARCH_FIELD.test(name) || (isCommand && READING_COMMAND.test(`${name} ${value}`));
}

/** Whether some word is in both responses of one pair and in neither of the other, as the words of a refusal are. */
function isToldApart(forged: ProbeResponse[], genuine: ProbeResponse[]): boolean {
  const hasOwnSign = (ours: ProbeResponse[], theirs: ProbeResponse[]): boolean => {
    const [first = [], ...others] = ours.map((probed) => signsOf(probed));
    const foreign = theirs.map((probed) => signsOf(probed));
    return [...first].some(
      (sign) => others.every((signs) => signs.has(sign)) && !foreign.some((signs) => signs.has(sign)),
    );
  };
  return hasOwnSign(forged, genuine) || hasOwnSign(genuine, forged);
}
