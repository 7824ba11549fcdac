import { type Fix, forOutermost, forStack, ownAdvice } from '../../fixes/fix.js';

export const SERVER_FIXES: readonly Fix[] = [
  {
    checks: ['version-disclosure'],
    action: 'Stop announcing software versions',
    steps({ findings, stack }) {
      const specific = forStack(stack, {
        nginx: 'set "server_tokens off;" in the http block.',
        apache: 'set "ServerTokens Prod" and "ServerSignature Off".',
        iis: 'set removeServerHeader="true" on requestFiltering in web.config.',
        express: "call app.disable('x-powered-by').",
        tomcat: 'set showServerInfo="false" on the ErrorReportValve in server.xml.',
        wordpress: `call remove_action('wp_head', 'wp_generator'), and set "expose_php = Off" in php.ini.`,
        php: 'set "expose_php = Off" in php.ini.',
        flask: "serve it with a production server such as Gunicorn, not with Werkzeug's development server.",
        aspnet:
          'set enableVersionHeader="false" on httpRuntime, and MvcHandler.DisableMvcResponseHeader = true.',
      });
      const sources = findings.map(({ evidence }) => evidence.summary).filter(Boolean);
      if (specific.length === 0 || sources.length === 0) return [...ownAdvice(findings), ...specific];
      return [`Remove each version: ${sources.slice(0, 5).join('; ')}.`, ...specific];
    },
  },
  {
    checks: ['directory-listing'],
    action: 'Turn directory listings off',
    steps({ findings, stack }) {
      const specific = forStack(stack, {
        nginx: 'remove "autoindex on;" from every block.',
        apache: 'set "Options -Indexes" for the folder, and check that no .htaccess turns it on again.',
        iis: 'set <directoryBrowse enabled="false" /> in web.config.',
        caddy: 'remove "browse" from file_server.',
        tomcat: 'set the listings parameter of the DefaultServlet to false in web.xml.',
        express: 'remove the serve-index middleware.',
      });
      const review = 'Look through the listed folders for files that were not meant to be public.';
      return [...(specific.length > 0 ? specific : ownAdvice(findings)), review];
    },
  },
  {
    checks: ['trace-method', 'write-methods-offered'],
    action: 'Turn unused HTTP methods off',
    steps: ({ findings, checks, stack }) => [
      ...ownAdvice(findings),
      ...forStack(checks.has('write-methods-offered') ? stack : [], {
        nginx:
          'remove dav_methods, and put "limit_except GET POST { deny all; }" in locations that need no more.',
        apache:
          'set "Dav Off", and put "Require all denied" in <LimitExcept GET POST> for folders that need no more.',
        iis: 'remove the WebDAV module, and deny the methods under requestFiltering/verbs.',
        tomcat: 'set the readonly parameter of the DefaultServlet to true in web.xml.',
      }),
      ...forStack(checks.has('trace-method') ? stack : [], {
        iis: 'add <add verb="TRACE" allowed="false" /> under requestFiltering/verbs.',
        tomcat: 'set allowTrace="false" on the Connector in server.xml.',
      }),
    ],
  },
  {
    checks: ['password-over-http'],
    action: 'Serve the site over HTTPS only',
    steps: ({ findings, stack }) => [
      ...ownAdvice(findings),
      ...forOutermost(stack, {
        nginx:
          'add a server block with "listen 443 ssl;", and leave only "return 301 https://$host$request_uri;" on port 80.',
        apache:
          'add a virtual host with "SSLEngine on", and leave only "Redirect permanent / https://YOUR-HOST/" on port 80.',
        iis: 'add an HTTPS binding, and redirect HTTP to it with a URL Rewrite rule.',
        caddy: 'name the site by its host, without http://. Caddy then gets a certificate and redirects.',
        django: 'once HTTPS works, set SECURE_SSL_REDIRECT = True.',
        aspnet: 'once HTTPS works, call app.UseHttpsRedirection().',
        rails: 'once HTTPS works, set config.force_ssl = true.',
      }),
    ],
  },
];
