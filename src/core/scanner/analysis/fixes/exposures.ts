import { distinct, type Fix, forOutermost, type Job, ownAdvice } from '../../fixes/fix.js';
import { isUrl } from '../../places/location.js';
import { BACKUPS } from '../../templates/signatures/backups.js';
import { CONFIGURATION } from '../../templates/signatures/configuration.js';
import { CONSOLES } from '../../templates/signatures/consoles.js';
import { DIAGNOSTICS } from '../../templates/signatures/diagnostics.js';
import { LOGS } from '../../templates/signatures/logs.js';
import { PROJECT_FILES } from '../../templates/signatures/project-files.js';
import { SECRETS } from '../../templates/signatures/secrets.js';
import { VERSION_CONTROL } from '../../templates/signatures/version-control.js';
import type { TemplateSource } from '../../templates/template.js';

const MAX_PATHS = 8;
/** A path comes from the target, and goes into a line of configuration only if it can mean nothing else there. */
const PLAIN_PATH = /^\/[\w./~-]{1,200}$/;

/** One setting turns these off together with stack traces. */
const DEBUG_PAGES = ['laravel-ignition', 'werkzeug-console', 'rails-info'].map((name) => `exposed-${name}`);

const SWITCHES: readonly [check: RegExp, step: string][] = [
  [/^exposed-phpinfo$/, 'Delete the script that calls phpinfo().'],
  [
    /^exposed-apache-/,
    'Apache httpd: put "Require local" in the <Location> of server-status and server-info.',
  ],
  [/^exposed-nginx-status$/, 'nginx: put "allow 127.0.0.1; deny all;" in the location with stub_status.'],
  [
    /^exposed-php-fpm-status$/,
    "PHP: remove pm.status_path from the pool, or allow only the monitor's address to reach it.",
  ],
  [/^exposed-haproxy-stats$/, 'HAProxy: bind the stats page to an internal address, and set "stats auth".'],
  [
    /^exposed-go-/,
    'Go: serve pprof and expvar on a listener of their own on localhost, and the site on a mux other than the default.',
  ],
  [/^exposed-spring-/, 'Spring: set management.endpoints.web.exposure.include=health.'],
  [/^exposed-symfony-profiler$/, 'Symfony: set APP_ENV=prod and APP_DEBUG=0.'],
  [/^exposed-laravel-telescope$/, 'Laravel: set TELESCOPE_ENABLED=false.'],
  [/^exposed-yii-debugger$/, 'Yii: set YII_DEBUG to false and YII_ENV to prod.'],
  [/^exposed-elmah$/, 'ELMAH: set <security allowRemoteAccess="false" /> in web.config.'],
  [/^exposed-aspnet-trace$/, 'ASP.NET: set <trace enabled="false" /> in web.config.'],
  [/^exposed-h2-console$/, 'H2: turn the console off; in Spring, with spring.h2.console.enabled=false.'],
  [/^exposed-tomcat-examples$/, 'Tomcat: delete webapps/examples.'],
  [
    /^exposed-tomcat-manager$/,
    "Tomcat: allow only your own addresses in the valve of the manager's META-INF/context.xml.",
  ],
  [
    /^exposed-jenkins-/,
    'Jenkins: turn security on, and take the Administer permission from anonymous users.',
  ],
  [
    /^exposed-elasticsearch$/,
    'Elasticsearch: set xpack.security.enabled: true, and network.host to an internal address.',
  ],
  [
    /^exposed-docker-api$/,
    'Docker: remove the tcp:// host of the daemon, or require client certificates with --tlsverify.',
  ],
  [
    /^exposed-traefik-api$/,
    'Traefik: remove api.insecure, and route api@internal through an authentication middleware.',
  ],
  [/^exposed-wordpress-installer$/, 'WordPress: finish the installation, or delete it.'],
];

function checksOf(...families: TemplateSource[][]): string[] {
  return families.flat().map(({ id }) => String(id));
}

function fileSteps({ findings, stack }: Job): string[] {
  const paths = findings.flatMap(({ location }) => (isUrl(location) ? [new URL(location).pathname] : []));
  // All of a hidden folder, such as .git, and not only the file that gave it away.
  const prefixes = distinct(paths.map((path) => path.replace(/(\/\.[^/]+)\/.*/, '$1/')));
  const plain = prefixes.filter((path) => PLAIN_PATH.test(path)).slice(0, MAX_PATHS);
  const rules = (where: string, rule: (path: string) => string): string[] =>
    plain.length > 0 ? [`until they are gone, refuse them in ${where}.`, ...plain.map(rule)] : [];
  return [
    ...ownAdvice(findings),
    ...forOutermost(stack, {
      nginx: rules('the server block', (path) => `location ^~ ${path} { return 404; }`),
      apache: rules('the virtual host', (path) => `RedirectMatch 404 "^${path.replaceAll('.', '\\.')}"`),
      iis: rules(
        'web.config, under requestFiltering/denyUrlSequences',
        (path) => `<add sequence="${path}" />`,
      ),
      caddy: rules('the site block', (path) => `respond ${path}* 404`),
      express: "give express.static() a folder of public files only, and the option dotfiles: 'ignore'.",
    }),
  ];
}

function switchSteps({ findings, checks }: Job): string[] {
  const switches = SWITCHES.filter(([pattern]) => [...checks].some((check) => pattern.test(check)));
  return [...ownAdvice(findings), ...switches.map(([, step]) => step)];
}

export const EXPOSURE_FIXES: readonly Fix[] = [
  {
    checks: checksOf(VERSION_CONTROL, SECRETS, CONFIGURATION, PROJECT_FILES, BACKUPS, LOGS),
    action: 'Stop serving private files',
    reason: 'Anyone can download these files, which were never meant to be part of the site.',
    steps: fileSteps,
  },
  {
    checks: ['stack-trace', ...DEBUG_PAGES],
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
  },
  {
    checks: checksOf(DIAGNOSTICS).filter((check) => !DEBUG_PAGES.includes(check)),
    action: 'Close the diagnostic pages',
    steps: switchSteps,
  },
  { checks: checksOf(CONSOLES), action: 'Close the administration consoles', steps: switchSteps },
];
