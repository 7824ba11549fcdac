import { distinct, type Fix, forOutermost, forStack, type Job, ownAdvice } from '../../fixes/fix.js';

type Header = readonly [name: string, value: string];

const WEAK_CSP = 'weak-content-security-policy';
const CSP: Header = ['Content-Security-Policy', "default-src 'self'"];
const FRAME_OPTIONS: Header = ['X-Frame-Options', 'DENY'];
const HEADERS = new Map<string, Header>([
  ['missing-content-security-policy', CSP],
  ['missing-strict-transport-security', ['Strict-Transport-Security', 'max-age=31536000; includeSubDomains']],
  ['missing-x-frame-options', FRAME_OPTIONS],
  ['clickjacking', FRAME_OPTIONS],
  ['missing-x-content-type-options', ['X-Content-Type-Options', 'nosniff']],
  ['missing-referrer-policy', ['Referrer-Policy', 'strict-origin-when-cross-origin']],
]);

function headerSteps({ findings, checks, stack }: Job): string[] {
  const headers = [
    ...new Set([...HEADERS].flatMap(([check, header]) => (checks.has(check) ? [header] : []))),
  ];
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
  const unaddressed = specific.length > 0 ? findings.filter(({ check }) => check === WEAK_CSP) : findings;
  const trial = 'Try the policy as Content-Security-Policy-Report-Only first, and allow what the pages need.';
  return [...specific, ...ownAdvice(unaddressed), ...(headers.includes(CSP) ? [trial] : [])];
}

const securityHeaders: Fix = {
  checks: [...HEADERS.keys(), WEAK_CSP],
  action: 'Set the security headers',
  reason:
    'These headers let browsers limit the harm of injected scripts, framing and downgraded connections.',
  steps: headerSteps,
};

function cookieSteps({ findings, checks, stack }: Job): string[] {
  const each = (secure: string, httpOnly: string, sameSite: string, joint = ', '): string =>
    distinct([
      checks.has('cookie-without-secure') ? secure : null,
      checks.has('cookie-without-httponly') ? httpOnly : null,
      checks.has('cookie-without-samesite') ? sameSite : null,
    ]).join(joint);
  const inApplication = forStack(stack, {
    express: `pass { ${each('secure: true', 'httpOnly: true', "sameSite: 'lax'")} } to res.cookie(), and as the cookie option of express-session.`,
    laravel: `in config/session.php, set ${each("'secure' => true", "'http_only' => true", "'same_site' => 'lax'")}.`,
    php: `in php.ini, set ${each('session.cookie_secure = 1', 'session.cookie_httponly = 1', 'session.cookie_samesite = Lax')}. Give setcookie() the same options.`,
    django: `in settings.py, set ${each('SESSION_COOKIE_SECURE = True, CSRF_COOKIE_SECURE = True', 'SESSION_COOKIE_HTTPONLY = True', 'SESSION_COOKIE_SAMESITE = "Lax"')}. Give set_cookie() the same options.`,
    flask: `call app.config.update(${each('SESSION_COOKIE_SECURE=True', 'SESSION_COOKIE_HTTPONLY=True', 'SESSION_COOKIE_SAMESITE="Lax"')}). Give set_cookie() the same options.`,
    spring: `under server.servlet.session.cookie, set ${each('secure=true', 'http-only=true', 'same-site=lax')}.`,
    java: `on the SessionCookieConfig and on each Cookie, call ${each('setSecure(true)', 'setHttpOnly(true)', 'setAttribute("SameSite", "Lax") (Servlet 6)')}.`,
    aspnet: `on each cookie, set ${each('Secure = true', 'HttpOnly = true', 'SameSite = SameSiteMode.Lax')}.`,
    rails: `give config.session_store, and each cookie, the options ${each('secure: true', 'httponly: true', 'same_site: :lax')}.`,
    go: `on each http.Cookie, set ${each('Secure: true', 'HttpOnly: true', 'SameSite: http.SameSiteLaxMode')}.`,
  });
  const inProxy = forOutermost(stack, {
    nginx: `for a proxied application, from nginx 1.19.3: proxy_cookie_flags ~ ${each('secure', 'httponly', 'samesite=lax', ' ')};`,
    apache: `with mod_headers: Header edit Set-Cookie "^(.*)$" "$1; ${each('Secure', 'HttpOnly', 'SameSite=Lax', '; ')}"`,
  });
  return [...ownAdvice(findings), ...(inApplication.length > 0 ? inApplication : inProxy)];
}

export const HEADER_FIXES: readonly Fix[] = [
  securityHeaders,
  {
    checks: ['cookie-without-secure', 'cookie-without-httponly', 'cookie-without-samesite'],
    action: 'Set the protective attributes of cookies',
    reason: 'Without them, a cookie can be read by scripts or on the network, or be sent by another site.',
    steps: cookieSteps,
  },
  {
    checks: ['cacheable-private-page'],
    action: 'Keep private pages out of caches',
    advice: {
      express: "call res.set('Cache-Control', 'no-store') in the middleware that checks the sign-in.",
      php: "call header('Cache-Control: no-store') before any output.",
      django: 'put @never_cache on the views.',
      flask: 'set response.cache_control.no_store = True in an @app.after_request function.',
      java: 'call response.setHeader("Cache-Control", "no-store") in the filter that checks the sign-in.',
      aspnet:
        'put [ResponseCache(NoStore = true, Location = ResponseCacheLocation.None)] on the controllers.',
      rails: 'call no_store in a before_action.',
    },
  },
  {
    checks: ['cors-misconfiguration'],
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
];
