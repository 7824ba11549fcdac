import * as z from 'zod';
import type { Severity } from '../../../../shared/contracts/finding.js';
import { JSON_WEB_TOKEN } from '../../../../shared/redaction/redact.js';
import type { Check } from '../../../engine/check.js';
import type { Page } from '../../../web/pages/page.js';

const SECRET_CLAIM = /^(?:pass(?:word|wd)?(?:_?hash)?|pwd|secret|api_?key|ssn|credit_?card)$/i;
const YEAR_SECONDS = 366 * 24 * 60 * 60;
const MAX_TOKENS = 20;

type Claims = Record<string, unknown>;

const WEAKNESSES: readonly {
  name: string;
  severity: Severity;
  has(header: Claims, claims: Claims): boolean;
}[] = [
  {
    name: 'is unsigned (alg none)',
    severity: 'high',
    has: ({ alg }) => String(alg).toLowerCase() === 'none',
  },
  {
    name: 'carries a secret in its readable claims',
    severity: 'medium',
    has: (_, claims) => Object.keys(claims).some((name) => SECRET_CLAIM.test(name)),
  },
  { name: 'never expires', severity: 'low', has: (_, { exp }) => exp === undefined },
  {
    name: 'is valid for over a year',
    severity: 'low',
    has: (_, { exp }) => Number(exp) > Date.now() / 1000 + YEAR_SECONDS,
  },
];

export interface SignedInVisit {
  page: Page;
  /** What the request carried: the user's headers, and the cookies that a sign-in gave. */
  credentials: readonly string[];
}

export const weakJwt: Check<SignedInVisit> = {
  id: 'weak-jwt',
  title: 'Weak JSON Web Token (JWT)',
  description: 'The site uses a token whose own content shows a weakness.',
  severity: 'low',
  cwe: [347, 613],
  remediation:
    'Sign tokens with a fixed, strong algorithm, give them a short life, and keep secrets out of their claims.',
  topics: ['authentication', 'application'],
  fix: { action: 'Issue stronger JSON Web Tokens' },
  judge({ page, credentials }) {
    // A token in a page's text may be an example; one in a header or in JSON is being issued.
    const issued =
      JSON.stringify([credentials, page.response.headers]) +
      (page.kind === 'json' ? page.text.slice(0, 200_000) : '');
    return [...issued.matchAll(JSON_WEB_TOKEN)].slice(0, MAX_TOKENS).flatMap(([, ...parts]) => {
      const [header, claims] = parts.map(decode);
      if (!header || !claims) return [];
      const excerpt = `Header: ${JSON.stringify(header)}\nClaims: ${Object.keys(claims).join(', ')}`;
      return WEAKNESSES.filter(({ has }) => has(header, claims)).map(({ name, severity }) => ({
        location: page.url.href,
        cause: page.url.origin,
        parameter: name,
        severity,
        evidence: page.evidence(`The token ${name}`, excerpt),
      }));
    });
  },
};

function decode(part = ''): Claims | undefined {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(Buffer.from(part, 'base64url').toString()));
  } catch {
    return undefined;
  }
}
