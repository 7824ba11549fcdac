import { type Fix, type FixContext, forOutermost, ownAdvice } from './fix.js';

/** Two steps need this check's id, since a missing policy supersedes a weak one. */
export const MISSING_CSP = 'missing-content-security-policy';

/** The value to advise for each header, in the order in which they are listed. */
const HEADERS = {
  'Content-Security-Policy': "default-src 'self'",
  'Strict-Transport-Security': 'max-age=31536000; includeSubDomains',
  'X-Frame-Options': 'DENY',
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'strict-origin-when-cross-origin',
};

/** @param missing Without one, the check's own advice is given. */
export function headerFix(missing?: keyof typeof HEADERS): Fix {
  return {
    action: 'Set the security headers',
    reason:
      'These headers let browsers limit the harm of injected scripts, framing and downgraded connections.',
    part: missing,
    steps: headerSteps,
  };
}

function headerSteps({ findings, parts, stack }: FixContext): string[] {
  const headers = Object.entries(HEADERS).filter(([name]) => parts.includes(name));
  const lines = (where: string, line: (name: string, value: string) => string): string[] =>
    headers.length > 0 ? [where, ...headers.map(([name, value]) => line(name, value))] : [];
  const specific = forOutermost(stack, {
    nginx: lines(
      'add these lines to the server block, and to each location with an add_header of its own, which inherits none.',
      (name, value) => `add_header ${name} "${value}" always;`,
    ),
    apache: lines(
      'enable mod_headers, and add these lines to the virtual host.',
      (name, value) => `Header always set ${name} "${value}"`,
    ),
    iis: lines(
      'add these lines to web.config, under system.webServer/httpProtocol/customHeaders.',
      (name, value) => `<add name="${name}" value="${value}" />`,
    ),
    caddy: lines('add these lines to the site block.', (name, value) => `header ${name} "${value}"`),
    express: lines(
      'use helmet() before the routes, or set them in a middleware of your own.',
      (name, value) => `res.setHeader("${name}", "${value}");`,
    ),
    node: lines('set them on every response.', (name, value) => `res.setHeader("${name}", "${value}");`),
    laravel: lines(
      'set them in a global middleware.',
      (name, value) => `$response->headers->set("${name}", "${value}");`,
    ),
    php: lines('send them before any output.', (name, value) => `header("${name}: ${value}");`),
    django: lines('set them in a middleware.', (name, value) => `response["${name}"] = "${value}"`),
    flask: lines(
      'set them in an @app.after_request function.',
      (name, value) => `response.headers["${name}"] = "${value}"`,
    ),
    java: lines(
      'set them in a servlet filter mapped to /*.',
      (name, value) => `response.setHeader("${name}", "${value}");`,
    ),
    aspnet: lines(
      'set them in a middleware that runs first.',
      (name, value) => `context.Response.Headers["${name}"] = "${value}";`,
    ),
    rails: lines(
      'add these lines to config/application.rb.',
      (name, value) => `config.action_dispatch.default_headers["${name}"] = "${value}"`,
    ),
    go: lines('set them in a wrapping handler.', (name, value) => `w.Header().Set("${name}", "${value}")`),
  });
  const unaddressed = specific.length > 0 ? findings.filter((_, index) => !parts[index]) : findings;
  const reportOnly =
    'Try the policy as Content-Security-Policy-Report-Only first, and allow what the pages need.';
  return [
    ...specific,
    ...ownAdvice(unaddressed),
    ...(parts.includes('Content-Security-Policy') ? [reportOnly] : []),
  ];
}
