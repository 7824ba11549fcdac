import { headerFix, MISSING_CSP } from '../../../fixes/headers.js';
import { ofOrigin, type PageCheck } from '../../../web/pages/page-check.js';

export const weakCsp: PageCheck = {
  id: 'weak-content-security-policy',
  title: 'Weak Content-Security-Policy',
  description: 'The policy lets an injected script run, which is the main thing that it is there to stop.',
  severity: 'low',
  cwe: [693],
  retest: { supersededBy: MISSING_CSP },
  remediation:
    "Allow scripts by nonce, hash or 'self' only, without 'unsafe-inline', 'unsafe-eval', wildcards or data:.",
  topics: ['configuration'],
  fix: headerFix(),
  appliesTo: (page) => page.isDocument && page.contentSecurityPolicy !== '',
  judge(page) {
    // A script must pass every policy, so only what all of them allow is allowed.
    const [first = [], ...others] = page.contentSecurityPolicy.split(',').map(loopholesOf);
    const loopholes = first.filter((loophole) => others.every((other) => other.includes(loophole)));
    return loopholes.length > 0 ? [ofOrigin(page, `The policy allows ${loopholes.join(', ')}`)] : [];
  },
};

function loopholesOf(policy: string): string[] {
  const directives = policy
    .toLowerCase()
    .split(';')
    .map((directive) => directive.trim().split(/\s+/));
  const sourcesOf = (name: string): string[] | undefined =>
    directives.find(([first]) => first === name)?.slice(1);
  const sources = sourcesOf('script-src') ?? sourcesOf('default-src');
  const has = (pattern: RegExp): boolean => sources?.some((source) => pattern.test(source)) ?? true;
  const isStrict = sources !== undefined && has(/^'strict-dynamic'$/);
  const hasNonce = sources !== undefined && has(/^'(?:nonce|sha\d+)-/);
  return [
    has(/^'unsafe-inline'$/) && !hasNonce && !isStrict ? 'inline scripts' : '',
    has(/^'unsafe-eval'$/) ? 'eval' : '',
    has(/^(?:\*|https?:(?:\/\/\*)?|data:)$/) && !isStrict ? 'scripts from anywhere' : '',
  ].filter(Boolean);
}
