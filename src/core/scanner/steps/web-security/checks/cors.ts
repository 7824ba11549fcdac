import { type HttpRequest, type HttpResponse, headerValue } from '../../../../platform/net/http-message.js';
import type { Confidence } from '../../../../shared/contracts/finding.js';
import type { CheckInfo, Detection } from '../../../engine/check.js';
import { skipsCheck } from '../../../engine/plan.js';
import type { Unit } from '../../../engine/step.js';
import { evidenceOf } from '../../../web/pages/evidence.js';
import { requestOf } from '../../../web/requests/request-of.js';
import type { RequestTemplate } from '../../../web/requests/request-template.js';
import { newForeignHost } from '../foreign-origin.js';
import type { PageProbe } from '../page-probe.js';
import { findPrivateResponse } from '../private-response.js';

/** The origin of a sandboxed frame, which any site can make. */
const SANDBOXED = 'null';

/** Fetches a page with `Origin: null`, which doubles as the first CORS probe. If that is refused, fetches it without. */
export async function fetchFromSandbox(url: URL, { http, plan }: Unit): Promise<HttpResponse> {
  if (skipsCheck(plan, permissiveCors.id)) return http.get(url);
  const response = await http.send({ url, headers: { origin: SANDBOXED } });
  return response.status >= 400 && response.status !== 404 && !isAllowed(response) ? http.get(url) : response;
}

/** Kinds of untrusted origin, the widest first. Each is one cause, wherever on an origin it shows. */
const UNTRUSTED_ORIGINS: readonly [name: string, spell: (url: URL) => string][] = [
  ['any origin', () => `https://${newForeignHost()}`],
  ['lookalike origins', (url) => `${url.protocol}//${url.hostname}.${newForeignHost()}`],
  ['lookalike origins', (url) => `${url.origin}.${newForeignHost()}`],
  ['the null origin', () => SANDBOXED],
];

export const permissiveCors: PageProbe = {
  id: 'cors-misconfiguration',
  title: 'CORS allows untrusted origins with credentials',
  description:
    "Another site's script can read responses with its visitor's cookies. That is grave where they hold more than an anonymous user gets.",
  severity: 'high',
  cwe: [942, 346],
  isOneFlawPerUnit: true,
  remediation: 'Compare the Origin header with a fixed list of whole origins, and never allow "null".',
  topics: ['application', 'configuration'],
  testsTopic: 'configuration',
  fix: {
    action: 'Allow only known origins in CORS',
    advice: {
      nginx:
        'if it sends Access-Control-Allow-Origin, take the value from a map of exact origins, not from $http_origin.',
      express: 'give cors() an array of origins, never origin: true or an unanchored pattern.',
      laravel: 'list the origins under allowed_origins in config/cors.php, without "*".',
      php: "echo $_SERVER['HTTP_ORIGIN'] only after in_array($origin, $allowed, true).",
      django: 'with django-cors-headers, set CORS_ALLOWED_ORIGINS and remove CORS_ALLOW_ALL_ORIGINS.',
      flask: 'with Flask-CORS, pass origins=[...] wherever supports_credentials is true.',
      spring: 'use allowedOrigins(...) with whole origins, not allowedOriginPatterns("*").',
      aspnet: 'use WithOrigins(...) in the policy, not SetIsOriginAllowed(_ => true).',
      rails: 'with rack-cors, give origins a list of strings, not a pattern.',
    },
  },
  gathersUpTo: 'high',
  imported: { cwe: [942] },

  run: ({ url, response }, unit) => findTrustedOrigin({ url }, response, unit),
};

/** Some servers set the policy only where they handle a POST. A page of another site has no token to send. */
export const corsOnPost: CheckInfo & {
  run(template: RequestTemplate, unit: Unit): Promise<Detection | undefined>;
} = {
  ...permissiveCors,
  async run(template, unit) {
    const request = requestOf(template);
    return findTrustedOrigin(request, await unit.http.send(from(SANDBOXED, request)), unit);
  },
};

function from(origin: string, request: HttpRequest): HttpRequest {
  const original = request.method === undefined ? undefined : request;
  return { ...request, headers: { ...request.headers, origin }, original };
}

/** @param first The response to the null origin. */
async function findTrustedOrigin(
  request: HttpRequest,
  first: HttpResponse,
  unit: Unit,
): Promise<Detection | undefined> {
  const { url } = request;
  const onlyHead = { wantsBody: () => false };
  const ask = (origin: string): Promise<HttpResponse> => unit.http.send(from(origin, request), onlyHead);

  // Every loose check passes one of the last two, so they decide whether to go on.
  if (!isAllowed(first) && !isAllowed(await ask(`${url.origin}.${newForeignHost()}`))) return undefined;

  for (const [trust, spell] of UNTRUSTED_ORIGINS) {
    const origin = spell(url);
    const response = await ask(origin);
    const repeat = isAllowed(response) ? await ask(spell(url)) : undefined;
    if (!repeat || !isAllowed(repeat)) continue;
    const control = await unit.http.send(request, onlyHead);
    const {
      isPrivate,
      account,
      shown: [probe = response, ...others] = [],
      confidence,
    } = await exposureAt(from(origin, request), unit);
    const summary = `The origin ${origin} may read the response, with credentials. ${account}`;
    const controls = [...others, control, repeat].map((one) => ({ response: one }));
    return {
      location: url.href,
      cause: url.origin,
      parameter: isPrivate ? trust : `${trust}, nothing private`,
      formerly: {},
      severity: isPrivate ? 'high' : 'low',
      confidence,
      evidence: evidenceOf(summary, [{ response: probe }, ...controls], unit.redactor),
    };
  }
  return undefined;
}

interface Exposure {
  isPrivate: boolean;
  account: string;
  shown?: HttpResponse[];
  confidence?: Confidence;
}

/** What a user's browser would give away at a URL that another site may read. */
async function exposureAt(request: HttpRequest, unit: Unit): Promise<Exposure> {
  const { url } = request;
  const { http, plan } = unit;
  if (plan.clientCertificate !== null && url.protocol === 'https:') {
    const account = 'A browser would present its client certificate, and the scan cannot ask without one';
    return { isPrivate: true, account, confidence: 'likely' };
  }
  // A retest has not crawled, and so has yet to get the site's cookies.
  if (unit.onlyChecks && !http.hasCrossSiteCredentials(url)) await http.get(new URL('/', url));
  if (!http.hasCrossSiteCredentials(url)) {
    const account = http.hasIdentity(url)
      ? "A browser would send none of the scan's credentials across sites"
      : 'The scan was not signed in, so it saw nothing private there';
    return { isPrivate: false, account };
  }
  const shown = await findPrivateResponse(request, unit);
  return shown && isAllowed(shown[0])
    ? {
        isPrivate: true,
        shown,
        account: 'With those that a browser would send, it holds more than an anonymous user gets',
      }
    : {
        isPrivate: false,
        account: 'With those that a browser would send, it holds no more than an anonymous user gets',
      };
}

/** Without credentials, or with `*`, a foreign origin reads only what is public anyway. */
function isAllowed(response: HttpResponse): boolean {
  const isNamed = headerValue(response, 'access-control-allow-origin') === response.request.headers?.origin;
  return isNamed && headerValue(response, 'access-control-allow-credentials') === 'true';
}
