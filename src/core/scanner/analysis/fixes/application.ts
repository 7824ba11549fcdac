import type { Fix } from '../../fixes/fix.js';

export const APPLICATION_FIXES: readonly Fix[] = [
  {
    checks: ['csrf'],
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
  {
    checks: ['open-redirect', 'js-unsafe-redirect'],
    action: 'Redirect only to your own origins',
    advice: {
      node: 'take new URL(next, base), and redirect only if its origin equals that of base.',
      wordpress: 'use wp_safe_redirect().',
      django: 'check the URL with url_has_allowed_host_and_scheme(url, allowed_hosts={request.get_host()}).',
      aspnet: 'use LocalRedirect(url), or check Url.IsLocalUrl(url).',
      rails: 'use redirect_to url, allow_other_host: false.',
    },
  },
  {
    checks: ['host-header-injection'],
    action: 'Accept only your own host names',
    advice: {
      nginx:
        'list your names in server_name, add a default_server that does "return 444;", and overwrite X-Forwarded-Host.',
      apache:
        'set ServerName and "UseCanonicalName On", and make the first virtual host one that refuses everything.',
      iis: 'give every binding of the site a host name.',
      laravel: 'turn on the TrustHosts middleware.',
      django: 'list your names in ALLOWED_HOSTS, without "*".',
      flask: 'list your names in TRUSTED_HOSTS (from Flask 3.1).',
      aspnet: 'list your names under AllowedHosts in appsettings.json, in place of "*".',
      rails: 'list your names in config.hosts.',
    },
  },
  {
    checks: ['api-missing-authentication'],
    action: 'Require authentication on every API route',
    advice: {
      express: 'mount the middleware that checks credentials with app.use(), before the routers.',
      laravel: 'put the routes in a group with the auth middleware.',
      django: 'with REST framework, set DEFAULT_PERMISSION_CLASSES to IsAuthenticated.',
      flask: 'check credentials in an @app.before_request function.',
      spring: 'end authorizeHttpRequests with anyRequest().authenticated().',
      aspnet: 'set a FallbackPolicy with RequireAuthenticatedUser().',
      rails: 'check credentials in a before_action of the base controller.',
    },
  },
  {
    checks: ['graphql-introspection'],
    action: 'Turn GraphQL introspection off',
    advice: {
      node: "set introspection: false in Apollo Server, or add graphql-js's NoSchemaIntrospectionCustomRule.",
      spring: 'set spring.graphql.schema.introspection.enabled=false.',
      ruby: 'call disable_introspection_entry_points in the schema.',
    },
  },
  {
    checks: ['api-description-public'],
    action: 'Decide who may read the description of the API',
    advice: {
      spring: 'with springdoc, set springdoc.api-docs.enabled=false in production.',
      aspnet: 'call UseSwagger() or MapOpenApi() only if app.Environment.IsDevelopment().',
    },
  },
  { checks: ['weak-jwt'], action: 'Issue stronger JSON Web Tokens' },
  { checks: ['js-exposed-credential'], action: 'Revoke the credentials in scripts' },
  { checks: ['js-source-map'], action: 'Stop publishing source maps' },
  { checks: ['js-library'], action: 'Keep the JavaScript libraries up to date' },
  {
    checks: ['mixed-active-content', 'mixed-passive-content'],
    action: 'Load everything over HTTPS',
    advice: {
      wordpress: 'change the site and home URLs to https://, and replace http:// in the stored content.',
    },
  },
  { checks: ['unreliable-host'], action: 'Scan from where the real ports can be seen' },
];
