// Fixes that checks of several steps share.
import type { Fix } from './fix.js';

export const SAFE_REDIRECTS: Fix = {
  action: 'Redirect only to your own origins',
  advice: {
    node: 'take new URL(next, base), and redirect only if its origin equals that of base.',
    wordpress: 'use wp_safe_redirect().',
    django: 'check the URL with url_has_allowed_host_and_scheme(url, allowed_hosts={request.get_host()}).',
    aspnet: 'use LocalRedirect(url), or check Url.IsLocalUrl(url).',
    rails: 'use redirect_to url, allow_other_host: false.',
  },
};

export const NO_DEBUG_OUTPUT: Fix = {
  action: 'Turn debug output off',
  advice: {
    iis: 'set <httpErrors errorMode="DetailedLocalOnly" /> in web.config.',
    tomcat: 'set showReport="false" on the ErrorReportValve in server.xml.',
    express: 'run it with NODE_ENV=production, and send no error.stack from your own error handler.',
    node: 'catch errors in one handler that logs them and sends no error.stack. Set NODE_ENV=production.',
    wordpress: 'set WP_DEBUG to false in wp-config.php, and "display_errors = Off" in php.ini.',
    laravel: 'set APP_DEBUG=false.',
    php: 'set "display_errors = Off" and "log_errors = On" in php.ini.',
    django: 'set DEBUG = False in settings.py.',
    flask: 'remove debug=True, --debug and FLASK_DEBUG.',
    spring: "set Spring Boot's include-stacktrace property for errors to never.",
    java: 'declare an <error-page> for java.lang.Throwable in web.xml.',
    aspnet: 'set ASPNETCORE_ENVIRONMENT=Production, or <customErrors mode="RemoteOnly" /> in web.config.',
    rails: 'run it with RAILS_ENV=production and config.consider_all_requests_local = false.',
  },
};

export const SAFE_SINKS: Fix = {
  action: 'Keep input from becoming markup or code in scripts',
  advice: {
    jquery: 'use .text() in place of .html() and .append(), and give no input to $().',
    react: 'render the value as a child, not through dangerouslySetInnerHTML.',
    vue: 'write the value as {{ value }}, not through v-html.',
    angular: 'bind the value in the template, and give no input to bypassSecurityTrustHtml().',
  },
};
