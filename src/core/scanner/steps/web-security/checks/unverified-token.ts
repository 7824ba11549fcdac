import type { HttpResponse } from '../../../../platform/net/http-message.js';
import { JSON_WEB_TOKEN } from '../../../../shared/redaction/redact.js';
import { isExactly, isLikeFirst, tellApart } from '../../../web/classifier/compare.js';
import { evidenceOf } from '../../../web/pages/evidence.js';
import { newMarker } from '../../../web/pages/marker.js';
import { Inconclusive } from '../../../web/probing/run-checks.js';
import type { PageProbe } from '../page-probe.js';

const MAX_TOKENS = 2;

/** Each keeps the claims as they are, so the scan never acts as anyone but itself. */
const FORGERIES: readonly {
  what: string;
  forge(header: string, claims: string, signature: string): string;
}[] = [
  {
    what: 'with a wrong signature',
    // The last character holds unused bits, which a correct verifier may ignore.
    forge: (header, claims, signature) =>
      `${header}.${claims}.${signature.replace(/^.{0,8}/, (start) => (start.startsWith('A') ? 'B' : 'A').repeat(8))}`,
  },
  {
    what: 'with the algorithm "none" and no signature',
    forge: (_, claims) => `${Buffer.from('{"alg":"none","typ":"JWT"}').toString('base64url')}.${claims}.`,
  },
];

export const unverifiedToken: PageProbe = {
  id: 'unverified-jwt',
  title: 'JSON Web Token (JWT) signature is not checked',
  description:
    'The server accepts a token that it did not sign, so an attacker can write any claims into one and act as any user.',
  severity: 'critical',
  cwe: [347],
  remediation:
    'Verify each token with your key before reading its claims, and name the algorithms that are allowed. Never take the algorithm from the token.',
  topics: ['authentication', 'application'],
  fix: {
    action: 'Verify the signature of every JSON Web Token',
    advice: {
      node: "use jwt.verify(token, key, { algorithms: ['HS256'] }) with your own algorithm. jwt.decode() checks nothing.",
      python:
        "use jwt.decode(token, key, algorithms=['HS256']) with your own algorithm, and never turn verify_signature off.",
      php: "use JWT::decode($token, new Key($key, 'HS256')) with your own algorithm.",
      java: 'with JJWT, use parser().verifyWith(key).build().parseSignedClaims(token), not parse() or JWT.decode().',
      aspnet:
        'set RequireSignedTokens and ValidateIssuerSigningKey, and remove any SignatureValidator of your own.',
      ruby: "use JWT.decode(token, key, true, algorithm: 'HS256') with your own algorithm.",
      go: 'use jwt.Parse() with jwt.WithValidMethods(), never ParseUnverified().',
    },
  },

  async run({ url, response: ordinary }, unit) {
    const tokens = [...unit.http.credentialsFor(url).join(' ').matchAll(JSON_WEB_TOKEN)].slice(0, MAX_TOKENS);
    if (tokens.length === 0 && unit.onlyChecks) throw new Inconclusive('The scan has no token for this page');
    if (ordinary.status >= 300) return undefined;

    for (const [token, header = '', claims = ''] of tokens) {
      const sendWith = (by: string): Promise<HttpResponse> =>
        unit.http.send({ url, swapsCredential: { own: token, by } }, { isControl: true });
      const sendNonsense = (): Promise<HttpResponse> => sendWith(newMarker());
      const control = await sendNonsense();
      // The page does not depend on this token.
      if (isExactly(control, ordinary, '')) continue;

      for (const { what, forge } of FORGERIES) {
        const sendForged = (): Promise<HttpResponse> =>
          sendWith(forge(header, claims, token.split('.')[2] ?? ''));
        const forged = await sendForged();
        if (forged.status !== ordinary.status || isExactly(forged, control, '')) continue;
        const ofUser = await tellApart(() => sendWith(token), sendNonsense);
        const repeat = await sendForged();
        if (!ofUser || ![forged, repeat].every((response) => isLikeFirst(response, ofUser))) continue;
        // A refusal in other words than the control's is still a refusal.
        if (await tellApart(() => sendWith(token), sendForged)) continue;
        const summary = `The scan's own token ${what} gets the same response as the real one, each time, and a made-up token does not`;
        return {
          location: url.href,
          cause: url.origin,
          evidence: evidenceOf(
            summary,
            [{ response: forged }, { response: control }, { response: repeat }],
            unit.redactor,
          ),
        };
      }
    }
    return undefined;
  },
};
