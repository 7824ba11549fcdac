import {
  distinct,
  type Fix,
  type FixContext,
  forOutermost,
  forStack,
  ownAdvice,
} from '../../../fixes/fix.js';

export function cookieFix(attribute: 'Secure' | 'HttpOnly' | 'SameSite'): Fix {
  return {
    action: 'Set the protective attributes of cookies',
    reason: 'Without them, a cookie can be read by scripts or on the network, or be sent by another site.',
    part: attribute,
    steps: cookieSteps,
  };
}

function cookieSteps({ findings, parts, stack }: FixContext): string[] {
  const each = (secure: string, httpOnly: string, sameSite: string, joint = ', '): string =>
    distinct([
      parts.includes('Secure') ? secure : null,
      parts.includes('HttpOnly') ? httpOnly : null,
      parts.includes('SameSite') ? sameSite : null,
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
