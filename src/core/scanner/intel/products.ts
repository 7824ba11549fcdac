export interface Product {
  name: string;
  /** What else banners and other tools call it, in lower case. */
  aliases?: readonly string[];
  /** As `vendor:product`. NVD has filed some products under several. */
  cpes: readonly [string, ...string[]];
  /** As `vendor/product`: how assigners of CVEs name it, where that follows from none of the above. */
  filedAs?: readonly string[];
  /** Its name at endoflife.date. */
  lifecycle?: string;
  /** How many numbers a whole version has at least. By default, 3. */
  numbers?: number;
  /** The vendor that backports fixes without changing the version. */
  patchedBy?: string;
  /** Where NVD gives each edition ranges of its own. */
  editionOf?(version: string): string;
}

export const OPENSSH = 'openbsd:openssh';

/** The products whose versions are matched, and for which NVD is fetched. */
export const PRODUCTS: readonly Product[] = [
  { name: 'nginx', cpes: ['f5:nginx', 'f5:nginx_open_source'], lifecycle: 'nginx' },
  { name: 'OpenResty', cpes: ['openresty:openresty'] },
  {
    name: 'Apache httpd',
    aliases: ['apache', 'apache http server'],
    cpes: ['apache:http_server'],
    lifecycle: 'apache-http-server',
  },
  { name: 'Apache Tomcat', aliases: ['tomcat'], cpes: ['apache:tomcat'], lifecycle: 'tomcat' },
  {
    name: 'Microsoft IIS',
    aliases: ['microsoft-iis', 'iis'],
    cpes: ['microsoft:internet_information_services', 'microsoft:iis'],
    numbers: 2,
    patchedBy: 'Microsoft',
  },
  { name: 'lighttpd', cpes: ['lighttpd:lighttpd'] },
  {
    name: 'Jetty',
    cpes: ['eclipse:jetty', 'mortbay:jetty'],
    filedAs: [
      'eclipse/jetty.project',
      'jetty/jetty.project',
      'eclipse jetty/jetty',
      'eclipse jetty/eclipse jetty',
    ],
    lifecycle: 'eclipse-jetty',
  },
  { name: 'Squid', cpes: ['squid-cache:squid'], lifecycle: 'squid', numbers: 2 },
  { name: 'Webmin', aliases: ['miniserv'], cpes: ['webmin:webmin'], numbers: 2 },
  { name: 'Werkzeug', cpes: ['palletsprojects:werkzeug'], filedAs: ['pallets/werkzeug'] },
  { name: 'aiohttp', cpes: ['aiohttp:aiohttp', 'aiohttp_project:aiohttp'], filedAs: ['aio-libs/aiohttp'] },
  { name: 'OpenSSL', cpes: ['openssl:openssl'], lifecycle: 'openssl' },
  { name: 'PHP', cpes: ['php:php'], filedAs: ['php/php-src'], lifecycle: 'php' },
  { name: 'Python', aliases: ['cpython'], cpes: ['python:python'], lifecycle: 'python' },

  { name: 'OpenSSH', aliases: ['openssh for windows'], cpes: [OPENSSH], numbers: 2 },
  { name: 'Dropbear', aliases: ['dropbear ssh'], cpes: ['dropbear_ssh_project:dropbear_ssh'], numbers: 2 },
  { name: 'libssh', cpes: ['libssh:libssh'] },
  { name: 'vsftpd', cpes: ['vsftpd_project:vsftpd'] },
  { name: 'ProFTPD', cpes: ['proftpd:proftpd'], lifecycle: 'proftpd' },
  { name: 'FileZilla Server', cpes: ['filezilla-project:filezilla_server'] },
  { name: 'Exim', cpes: ['exim:exim'], lifecycle: 'exim', numbers: 2 },
  { name: 'Postfix', cpes: ['postfix:postfix'], lifecycle: 'postfix' },
  { name: 'Sendmail', cpes: ['sendmail:sendmail'] },

  { name: 'MySQL', cpes: ['oracle:mysql', 'oracle:mysql_server'], lifecycle: 'mysql' },
  { name: 'MariaDB', cpes: ['mariadb:mariadb'], filedAs: ['mariadb/server'], lifecycle: 'mariadb' },
  { name: 'MongoDB', cpes: ['mongodb:mongodb'], filedAs: ['mongodb/server'], lifecycle: 'mongodb' },
  { name: 'Redis', cpes: ['redis:redis', 'redislabs:redis'], lifecycle: 'redis' },
  { name: 'Valkey', cpes: ['lfprojects:valkey'], filedAs: ['valkey-io/valkey'], lifecycle: 'valkey' },
  { name: 'Memcached', cpes: ['memcached:memcached'], lifecycle: 'memcached' },
  { name: 'Elasticsearch', cpes: ['elastic:elasticsearch'], lifecycle: 'elasticsearch' },

  {
    name: 'WordPress',
    cpes: ['wordpress:wordpress'],
    filedAs: [
      'wordpress/wordpress-develop',
      'wordpress/core',
      'wordpress.org/wordpress',
      'automattic/wordpress',
    ],
    lifecycle: 'wordpress',
    numbers: 2,
  },
  { name: 'Drupal', cpes: ['drupal:drupal'], filedAs: ['drupal/core'], lifecycle: 'drupal', numbers: 2 },
  {
    name: 'Joomla',
    aliases: ['joomla!'],
    cpes: ['joomla:joomla\\!'],
    filedAs: ['joomla/cms'],
    lifecycle: 'joomla',
  },
  {
    name: 'MediaWiki',
    cpes: ['mediawiki:mediawiki'],
    filedAs: ['wikimedia/mediawiki'],
    lifecycle: 'mediawiki',
  },
  { name: 'phpMyAdmin', cpes: ['phpmyadmin:phpmyadmin'], lifecycle: 'phpmyadmin' },
  {
    name: 'Grafana',
    cpes: ['grafana:grafana'],
    filedAs: ['grafana/oss', 'grafana/enterprise'],
    lifecycle: 'grafana',
  },
  { name: 'Kibana', cpes: ['elastic:kibana'], lifecycle: 'kibana' },
  {
    name: 'Gitea',
    cpes: ['gitea:gitea'],
    filedAs: ['go-gitea/gitea', 'gitea/open source git server'],
  },
  { name: 'JupyterLab', cpes: ['jupyter:jupyterlab'] },
  { name: 'Verdaccio', cpes: ['verdaccio:verdaccio'] },
  {
    name: 'Jenkins',
    cpes: ['jenkins:jenkins'],
    numbers: 2,
    editionOf: (version) => (version.split('.').length > 2 ? 'lts' : '-'),
  },
];

/** By package name, what endoflife.date calls a library. */
export const LIBRARY_LIFECYCLES: ReadonlyMap<string, string> = new Map([
  ['jquery', 'jquery'],
  ['jquery-ui', 'jquery-ui'],
  ['bootstrap', 'bootstrap'],
  ['angular', 'angularjs'],
  ['@angular/core', 'angular'],
  ['vue', 'vue'],
]);

export function productNamed(name: string): Product | undefined {
  const lowered = name.toLowerCase();
  return PRODUCTS.find((one) => one.name.toLowerCase() === lowered || one.aliases?.includes(lowered));
}

export function productWithCpe(cpe: string): Product | undefined {
  return PRODUCTS.find(({ cpes }) => cpes.includes(cpe));
}
