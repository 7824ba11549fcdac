import { gzipSync } from 'node:zlib';

/** Placed wherever the real file would hold a secret, which must not reach a report. */
export const SECRET = 'canary9f8e7d6c5b';

const S = SECRET;
const bytes = (text: string) => Buffer.from(text, 'latin1');
const json = (value: unknown) => JSON.stringify(value, null, 2);
const page = (title: string, body: string, head = '') =>
  `<!DOCTYPE html>\n<html>\n<head>\n<title>${title}</title>\n${head}</head>\n<body>\n${body}\n</body>\n</html>\n`;
const lines = (...all: string[]) => `${all.join('\n')}\n`;
/** As Windows's editors save. */
const fromWindows = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
const SQLITE = bytes(`SQLite format 3\0\x10\0\x01\x01\0@  \0\0\0\x02${S}`);
const ZIP = bytes(`PK\x03\x04\x14\0\0\0\x08\0\x9c\x85${S}`);

/** For each built-in signature, a path and the start of what such a file or page holds. */
export const SAMPLE_FILES: Record<string, [string, string | Buffer]> = {
  git: ['.git/HEAD', 'ref: refs/heads/main\n'],
  'git-submodules': ['.gitmodules', lines('[submodule "theme"]', '\tpath = theme', `\turl = ../${S}.git`)],
  subversion: ['.svn/wc.db', SQLITE],
  mercurial: ['.hg/requires', lines('dotencode', 'fncache', 'generaldelta', 'revlogv1', 'store')],
  bazaar: ['.bzr/branch-format', 'Bazaar-NG meta directory, format 1\n'],
  cvs: ['CVS/Entries', lines('D/images////', '/index.html/1.4/Tue Mar  2 10:00:00 2004//')],
  fossil: ['.fslckout', SQLITE],

  'env-file': ['.env.local', fromWindows(lines('# Local', `export STRIPE_KEY="${S}"`))],
  'private-key': ['id_rsa', lines('-----BEGIN OPENSSH PRIVATE KEY-----', S)],
  'ssh-authorized-keys': [
    '.ssh/authorized_keys',
    `no-pty,from="10.0.0.1" ssh-ed25519 AAAAC3Nza${S} deploy\n`,
  ],
  'git-credentials': ['.git-credentials', `https://deploy:${S}@git.invalid\n`],
  'aws-credentials': ['.aws/credentials', lines('[default]', `aws_secret_access_key = ${S}`)],
  's3cmd-config': [
    '.s3cfg',
    lines('[default]', `access_key = ${S}`, 'use_https = True', `secret_key = ${S}`),
  ],
  'google-service-account': ['credentials.json', json({ type: 'service_account', private_key: S })],
  kubeconfig: [
    '.kube/config',
    lines('apiVersion: v1', 'clusters:', '- name: a', 'users:', `- user: {token: ${S}}`),
  ],
  'docker-credentials': ['.docker/config.json', json({ auths: { 'registry.invalid': { auth: S } } })],
  'npm-token': ['.npmrc', `//registry.invalid/:_authToken=${S}\n`],
  'pypi-credentials': ['.pypirc', lines('[pypi]', '  username = __token__', `  password = ${S}`)],
  'composer-credentials': ['auth.json', json({ 'http-basic': { 'repo.invalid': { password: S } } })],
  netrc: ['.netrc', lines('machine git.invalid', '  login deploy', `  password ${S}`)],
  htpasswd: ['.htpasswd', `${S}:$apr1$${S}\n`],
  'mysql-client-config': ['.my.cnf', lines('[client]', 'user=root', `password="${S}"`)],
  'editor-sftp-config': ['.vscode/sftp.json', json({ host: 'web.invalid', username: 'www', password: S })],
  'filezilla-sites': [
    'sitemanager.xml',
    `<?xml version="1.0"?>\n<FileZilla3 version="3.66"><Servers><Server><Host>${S}</Host>`,
  ],
  'terraform-state': [
    'terraform.tfstate',
    json({ version: 4, terraform_version: '1.7.0', serial: 3, lineage: S }),
  ],
  'rails-secrets': ['config/secrets.yml', lines('production:', `  secret_key_base: ${S}`)],
  'shell-history': ['.bash_history', lines('#1700000000', 'cd /var/www', `mysql -p${S}`)],

  'wordpress-config': [
    'wp-config.php~',
    lines('<?php', "define( 'DB_NAME', 'a' );", `define( 'DB_PASSWORD', '${S}' );`),
  ],
  'joomla-config': [
    'configuration.php.bak',
    lines('<?php', 'class JConfig {', `\tpublic $password = '${S}';`),
  ],
  'drupal-settings': [
    'sites/default/settings.php~',
    lines('<?php', '/**', ' * @file', ' * Drupal settings.', ' */'),
  ],
  'magento-config': [
    'app/etc/local.xml',
    `<config><global><crypt><key>${S}</key></crypt><resources><connection>`,
  ],
  'php-config': ['db.php.bak', fromWindows(lines('<?php', `$password = '${S}';`))],
  'django-settings': ['settings.py', lines('from pathlib import Path', '', `SECRET_KEY = '${S}'`)],
  'rails-database-config': [
    'config/database.yml',
    lines('default: &default', '  adapter: postgresql', 'production:', '  <<: *default', `  database: ${S}`),
  ],
  'symfony-parameters': ['app/config/parameters.yml', lines('parameters:', `    database_password: ${S}`)],
  'spring-config': ['application.yml', fromWindows(lines('spring:', '  datasource:', `    password: ${S}`))],
  'aspnet-settings': [
    'appsettings.json',
    fromWindows(json({ ConnectionStrings: { Default: `Password=${S}` } })),
  ],
  'iis-config': [
    'web.config',
    fromWindows(lines('<?xml version="1.0"?>', '<configuration>', '  <system.webServer>')),
  ],
  'java-descriptor': ['WEB-INF/web.xml', lines('<?xml version="1.0"?>', '<web-app version="4.0">')],
  'tomcat-context': [
    'META-INF/context.xml',
    lines('<Context>', `  <Resource name="jdbc/a" password="${S}"/>`),
  ],
  'json-config': ['config.json', fromWindows(json({ db: { password: S } }))],
  'yaml-config': ['config.yml', lines('database:', `  password: ${S}`)],
  'ini-config': ['config.ini', lines('[database]', `db_password = ${S}`)],
  htaccess: ['.htaccess', lines('<IfModule mod_rewrite.c>', 'RewriteEngine On', '</IfModule>')],
  'nginx-config': ['nginx.conf', lines('server {', '    listen 80;', '}')],
  'php-ini': ['.user.ini', 'upload_max_filesize = 64M\n'],
  'docker-compose': ['compose.yaml', fromWindows(lines('services:', '  db:', `    image: ${S}`))],
  'serverless-config': ['serverless.yml', lines('service: shop', 'provider:', '  name: aws')],

  dockerfile: ['Dockerfile', lines('# syntax=docker/dockerfile:1', 'FROM node:20', 'COPY . .')],
  'gitlab-ci': ['.gitlab-ci.yml', lines('deploy:', '  script:', `    - echo ${S}`)],
  'travis-ci': ['.travis.yml', lines('language: php', 'php:', '  - 7.4')],
  circleci: ['.circleci/config.yml', lines('version: 2.1', 'jobs:', '  build:')],
  jenkinsfile: ['Jenkinsfile', lines('pipeline {', '  stages {', "    stage('Build') {")],
  'npm-manifest': ['package.json', fromWindows(json({ name: 'shop', dependencies: { express: '^4.0.0' } }))],
  'yarn-lock': ['yarn.lock', lines('# Generated.', '# yarn lockfile v1', '', 'express@^4.0.0:')],
  'composer-manifest': ['composer.lock', json({ _readme: ['Generated'], 'content-hash': S, packages: [] })],
  gemfile: ['Gemfile.lock', lines('GEM', '  remote: https://gems.invalid/', '  specs:', '    rack (3.0.0)')],
  'python-requirements': ['requirements.txt', Buffer.from('\ufeffDjango==4.2.1\r\n', 'utf16le')],
  'maven-project': [
    'pom.xml',
    lines('<project>', '<modelVersion>4.0.0</modelVersion>', '<artifactId>a</artifactId>'),
  ],
  'ds-store': ['.DS_Store', bytes('\0\0\0\x01Bud1\0\0\x10\0')],
  'jetbrains-project': [
    '.idea/workspace.xml',
    lines('<project version="4">', '  <component name="ChangeListManager">'),
  ],

  'zip-backup': ['127.0.0.1.zip', ZIP],
  'tar-backup': ['backup.tar.gz', gzipSync(`${'site/'.padEnd(257, '\0')}ustar  \0${S}`)],
  'rar-backup': ['backup.rar', bytes(`Rar!\x1a\x07\x01\0\x33\x92${S}`)],
  '7z-backup': ['backup.7z', Buffer.from('377abcaf271c0004', 'hex')],
  'java-archive': ['ROOT.war', ZIP],
  'sql-dump': ['db.sql.gz', gzipSync(lines('--', '-- PostgreSQL database dump', '--', S))],
  'postgresql-dump': ['db.dump', bytes(`PGDMP\x01\x0e\0\x04\x08\x01${S}`)],
  'sqlite-database': ['db.sqlite3', SQLITE],
  'access-database': ['db.mdb', bytes('\0\x01\0\0Standard Jet DB\0\x01\0\0\0\xb5n')],
  'redis-dump': ['dump.rdb', bytes(`REDIS0010\xfa\x09redis-ver${S}`)],
  'heap-dump': ['heapdump.hprof', bytes('JAVA PROFILE 1.0.2\0\0\0\0\x08')],
  'core-dump': ['core', bytes('\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x04\0>\0')],
  'source-backup': ['index.php.bak', lines('<?php', `require '${S}.php';`)],
  'vim-swap': ['.config.php.swp', bytes(`b0VIM 9.0\0\0\0\0\x10\0\0${S}`)],

  'laravel-log': ['storage/logs/laravel.log', `[2024-05-01 10:00:00] production.ERROR: ${S}\n`],
  'symfony-log': ['var/log/prod.log', `[2024-05-01T10:00:00.123456+00:00] request.INFO: ${S}\n`],
  'php-error-log': [
    'error_log',
    `[01-May-2024 10:00:00 UTC] PHP Warning:  ${S} in /var/www/a.php on line 3\n`,
  ],
  'rails-log': [
    'log/production.log',
    lines(
      `I, [2024-05-01T10:00:00 #7]  INFO -- : Started GET "/${S}"`,
      'I, [2024-05-01T10:00:00 #7]  INFO -- : Processing by Home#index',
    ),
  ],
  'access-log': ['access.log', `10.0.0.1 - - [01/May/2024:10:00:00 +0000] "GET /${S} HTTP/1.1" 200 5\n`],
  'server-error-log': [
    'error.log',
    `[Wed May 01 10:00:00.123456 2024] [mpm_event:notice] [pid 7:tid 8] ${S}\n`,
  ],
  'npm-log': ['npm-debug.log', lines('0 info it worked if it ends with ok', `1 verbose cli [ '${S}' ]`)],

  phpinfo: ['info.php', page('PHP 8.2.7 - phpinfo()', `<h1 class="p">PHP Version 8.2.7</h1>${S}`)],
  'apache-status': [
    'server-status',
    page(
      'Apache Status',
      `<h1>Apache Server Status for a (via 10.0.0.1)</h1><dt>Server uptime: 1 day</dt>${S}`,
    ),
  ],
  'apache-info': [
    'server-info',
    page(
      'Server Information',
      '<h1 style="text-align: center">Apache Server Information</h1><a href="?server">Server Settings</a>',
    ),
  ],
  'nginx-status': [
    'nginx_status',
    lines('Active connections: 1 ', 'server accepts handled requests', ' 1 1 1 '),
  ],
  'php-fpm-status': ['status', lines('pool:                 www', 'process manager:      dynamic')],
  'haproxy-stats': ['haproxy_stats', page('Statistics Report for HAProxy', S)],
  'prometheus-metrics': [
    'metrics',
    lines('# HELP up_seconds Time.', '# TYPE up_seconds gauge', 'up_seconds 3'),
  ],
  'go-profiler': ['debug/pprof/', page('/debug/pprof/', "<a href='goroutine?debug=1'>goroutine</a>")],
  'go-expvar': ['debug/vars', lines('{', `"cmdline": ["${S}"],`, '"memstats": {"Alloc":1}', '}')],
  'spring-actuator': ['actuator', JSON.stringify({ _links: { self: { href: '/' }, env: { href: '/env' } } })],
  'spring-environment': ['actuator/env', JSON.stringify({ activeProfiles: [], propertySources: [S] })],
  'spring-mappings': [
    'actuator/mappings',
    json({ contexts: { app: { mappings: { dispatcherHandlers: {} } } } }),
  ],
  'spring-http-trace': ['actuator/httpexchanges', JSON.stringify({ exchanges: [{ request: { uri: S } }] })],
  jolokia: [
    'jolokia/version',
    JSON.stringify({ request: { type: 'version' }, value: { agent: '1.7', protocol: '7.2' } }),
  ],
  'symfony-profiler': [
    '_profiler/empty/search/results',
    page('Symfony Profiler', '<h2>No results found</h2>'),
  ],
  'laravel-telescope': [
    'telescope/requests',
    page(
      'Telescope - Shop',
      '',
      `<meta name="robots" content="noindex, nofollow"><style>${'a{}'.repeat(20_000)}</style>`,
    ),
  ],
  'laravel-ignition': ['_ignition/health-check', '{"can_execute_commands":true}'],
  'yii-debugger': ['debug/default/index', page('Yii Debugger', S)],
  'werkzeug-console': [
    'console',
    page('Console // Werkzeug Debugger', '', `<script>var EVALEX = true, SECRET = "${S}";</script>`),
  ],
  'rails-info': [
    'rails/info/properties',
    page('Routes', '<td class="name">Rails version</td><td class="name">Application root</td>'),
  ],
  elmah: ['elmah.axd', page('\r\n\tError log for /LM/W3SVC/1/ROOT (Page #1)\r\n', S)],
  'aspnet-trace': [
    'trace.axd',
    '<html><h1>Application Trace</h1><h3><b>Requests to this Application</b></h3>',
  ],

  phpmyadmin: ['phpmyadmin/', page('phpMyAdmin', '<input type="text" name="pma_username">')],
  adminer: ['adminer.php', page('Login - Adminer', '<a href="https://www.adminer.org/">Adminer</a>')],
  pgadmin: ['pgadmin4/login', page('pgAdmin 4', '<div id="root"></div>')],
  'h2-console': [
    'h2-console/',
    page('H2 Console', '', `<script>location.href = 'login.jsp?jsessionid=${S}';</script>`),
  ],
  'mongo-express': ['mongo-express/', page('Home - Mongo Express', S)],
  'tomcat-manager': [
    'manager/html',
    page(
      '/manager',
      '<font size="+2">Tomcat Web Application Manager</font><a href="/manager/html/list">List</a>',
    ),
  ],
  'tomcat-examples': [
    'examples/servlets/index.html',
    page(
      'Servlet Examples',
      '<h1>Servlet Examples with Code</h1><a href="servlet/SessionExample">Execute</a>',
    ),
  ],
  'jboss-jmx-console': ['jmx-console/', page('JBoss JMX Management Console - localhost', '')],
  'jenkins-script-console': [
    'script',
    page('Jenkins', '<h1>Script Console</h1><textarea id="script" name="script">'),
  ],
  'solr-admin': [
    'solr/admin/info/system',
    json({ responseHeader: { status: 0 }, lucene: { 'solr-spec-version': '9.4.0' } }),
  ],
  elasticsearch: [
    '_cluster/health',
    JSON.stringify({ cluster_name: S, status: 'green', number_of_data_nodes: 1 }),
  ],
  'docker-registry': ['v2/_catalog', `{"repositories":["${S}"]}\n`],
  'docker-api': ['version', JSON.stringify({ Version: '24.0.7', ApiVersion: '1.43', KernelVersion: S })],
  'traefik-api': [
    'api/overview',
    JSON.stringify({ http: { routers: { total: 1 }, middlewares: { total: 0 } }, features: {} }),
  ],
  sidekiq: ['sidekiq', page('[PRODUCTION] Sidekiq', '<a href="/sidekiq/busy">Busy</a>')],
  'laravel-horizon': [
    'horizon/api/stats',
    JSON.stringify({ failedJobs: 0, jobsPerMinute: 2, status: 'running' }),
  ],
  hangfire: [
    'hangfire',
    page('Overview – Hangfire Dashboard', '<div id="hangfireConfig" data-pollinterval="2000">'),
  ],
  'wordpress-installer': [
    'wp-admin/install.php',
    page('WordPress &rsaquo; Installation', '<form id="setup" method="post" action="?step=1">'),
  ],
};
