import type { TechnologyCategory } from '../../shared/contracts/observations.js';
import { type Signs, TECHNOLOGIES, type Technology } from '../fixes/technologies.js';
import { headers, type Signature } from './signature.js';

type OwnSigns = Omit<Signature, 'name' | 'category'>;

const VERSION = String.raw`(\d+(?:\.\d+)+)`;

function product(name: string, category: TechnologyCategory, signs: OwnSigns): Signature {
  return { name, category, ...signs };
}

/** Takes the name and cookie from the software that the analysis has advice for. */
function advised(id: Technology, category: TechnologyCategory, signs: OwnSigns = {}): Signature {
  const { name, cookie }: Signs = TECHNOLOGIES[id];
  return { name, category, cookie, ...signs };
}

function system(name: string, word = name): Signature {
  return product(name, 'operating-system', { header: headers(`server: [^\\n]{0,80}\\(${word}\\)`) });
}

/** Beyond what names itself in a `Server`, `X-Powered-By` or generator value. */
export const SOFTWARE: readonly Signature[] = [
  advised('nginx', 'server', { error: /<hr><center>nginx(?:\/([\d.]+))?[ <]/ }),
  advised('apache', 'server', {
    body: /<address>Apache(?:\/([\d.]+))?(?: \([\w ]+\))?(?=[^<]{0,200} Server at )/,
  }),
  product('Microsoft IIS', 'server', { cookie: TECHNOLOGIES.iis.cookie, body: /<title>IIS Windows Server</ }),
  product('Apache Tomcat', 'server', { body: /<(?:h3|title)>Apache Tomcat\/(\d[\w.]*)/ }),
  product('Jetty', 'server', { error: />Powered by Jetty:\/\/ (\d[\w.]*)/ }),
  product('Varnish', 'server', {
    header: headers(`via: [^\\n]{0,80}varnish(?: \\(Varnish/${VERSION})?`, 'x-varnish:'),
  }),
  product('Squid', 'server', { header: headers(`via: [^\\n]{0,80}\\(squid(?:/${VERSION})?`) }),
  product('Envoy', 'server', { header: headers('x-envoy-[\\w-]+:') }),
  product('Kong', 'server', { header: headers(`via: [^\\n]{0,20}kong/${VERSION}`, 'x-kong-[\\w-]+:') }),
  product('F5 BIG-IP', 'server', { cookie: /^(?:BIGipServer|MRHSession$)/ }),
  product('NetScaler', 'server', { cookie: /^NSC_/ }),

  system('Ubuntu'),
  system('Debian'),
  system('CentOS'),
  system('Red Hat Enterprise Linux', 'Red Hat(?: Enterprise Linux)?'),
  system('Amazon Linux', 'Amazon(?: Linux)?'),
  system('FreeBSD'),
  system('Windows', 'Win(?:32|64)'),

  advised('php', 'language', { page: TECHNOLOGIES.php.path }),
  advised('java', 'language', { page: /\.(?:jsp|jsf|do)$/ }),
  advised('python', 'language'),
  advised('ruby', 'language'),
  advised('node', 'language'),
  product('ColdFusion', 'language', { cookie: /^CF(?:ID|TOKEN)$/, page: /\.cfm$/ }),

  // X-AspNet-Version gives the runtime's, which is 4.0.30319 for every release since 2010.
  advised('aspnet', 'framework', {
    header: headers('x-aspnet-version:'),
    body: /<input [^<>]{0,80}name="__VIEWSTATE"/,
  }),
  product('ASP.NET MVC', 'framework', { header: headers(`x-aspnetmvc-version: ${VERSION}`) }),
  advised('express', 'framework', { error: /<pre>Cannot GET \// }),
  advised('laravel', 'framework'),
  advised('django', 'framework', { body: /<input [^<>]{0,40}name=["']csrfmiddlewaretoken/ }),
  advised('rails', 'framework', { body: /<meta name="csrf-param" content="authenticity_token"/ }),
  advised('spring', 'framework', { error: /<h1>Whitelabel Error Page</ }),
  product('Symfony', 'framework', { header: headers('x-debug-token-link:'), cookie: /^sf_redirect$/ }),
  product('CodeIgniter', 'framework', { cookie: /^ci_session$/ }),
  product('CakePHP', 'framework', { cookie: /^CAKEPHP$/ }),
  product('Next.js', 'framework', { header: headers('x-nextjs-[\\w-]+:'), asset: /\/_next\/static\// }),
  product('Nuxt', 'framework', { asset: /\/_nuxt\// }),
  product('SvelteKit', 'framework', { asset: /\/_app\/immutable\// }),
  product('Blazor', 'framework', { asset: /\/_framework\/blazor\./ }),
  advised('angular', 'framework', { body: /<[\w-]+ [^<>]{0,200}?ng-version="([\d.]+)"/ }),
  advised('react', 'framework', { body: /<\w+ [^<>]{0,200}?data-reactroot/ }),
  advised('vue', 'framework', { body: /<\w+ [^<>]{0,200}?data-v-(?:app|[\da-f]{8})\b/ }),

  advised('wordpress', 'cms', {
    header: headers('link: [^\\n]{0,200}api\\.w\\.org'),
    asset: TECHNOLOGIES.wordpress.path,
    // Other files of wp-includes carry a library's version.
    stamp: new RegExp(
      String.raw`wp-(?:includes/css/dist/block-library/style|admin/css/(?:login|common))(?:\.min)?\.css\?ver=${VERSION}$`,
      'm',
    ),
  }),
  product('Drupal', 'cms', {
    header: headers('x-drupal-[\\w-]+:'),
    asset: /\/misc\/drupal\.js|\/sites\/default\/files\//,
  }),
  product('Joomla', 'cms', { asset: /\/media\/(?:jui|system)\/js\// }),
  product('Magento', 'cms', {
    header: headers('x-magento-[\\w-]+:'),
    body: /<script type="text\/x-magento-init"/,
  }),
  product('TYPO3', 'cms', { cookie: /^[fb]e_typo_user$/, asset: /\/typo3(?:conf|temp)\// }),
  product('PrestaShop', 'cms', { cookie: /^PrestaShop-/, body: /\bvar prestashop = \{"/ }),
  product('Ghost', 'cms', { header: headers('x-ghost-cache-status:') }),
  product('DokuWiki', 'cms', { cookie: /^DokuWiki$/, body: /\bvar NS='[^']{0,200}';var (?:SIG|JSINFO) ?=/ }),
  product('MediaWiki', 'cms', { body: /<body class="mediawiki / }),
  product('Adobe Experience Manager', 'cms', { asset: /^\/etc\.clientlibs\// }),
  product('Microsoft SharePoint', 'cms', { header: headers('microsoftsharepointteamservices:') }),

  product('Jenkins', 'application', { header: headers(`x-jenkins: ${VERSION}`) }),
  product('GitLab', 'application', {
    header: headers('x-gitlab-meta:'),
    cookie: /^_gitlab_session$/,
    body: /<meta content="GitLab" property="og:site_name"/,
  }),
  // Forgejo, its fork, gives its own version here, followed by the Gitea that it is compatible with.
  product('Gitea', 'application', {
    cookie: /^i_like_gitea$/,
    body: /\bassetVersionEncoded: encodeURIComponent\('(\d+(?:\.\d+)+)'\)|<a [^<>]{0,100}href="https:\/\/about\.gitea\.com">Powered by Gitea</,
  }),
  product('Forgejo', 'application', {
    body: /\bassetVersionEncoded: encodeURIComponent\('(\d+(?:\.\d+)+)[^']{0,40}gitea-/,
  }),
  product('Jupyter', 'application', {
    body: /<(?:script id="jupyter-config-data"|div id="jupyter-main-app")/,
  }),
  product('JupyterLab', 'application', {
    // The server's sign-in page shows it only by where its logo leads.
    body: /"appVersion": "(?<="appName": "JupyterLab",[^<]{0,600})(\d+(?:\.\d+)+)|<div id="jupyter_server"[^<>]{0,80}><a href="[^"]{0,200}\/lab[?"]/,
  }),
  product('Verdaccio', 'application', {
    body: /"version":"(?<=window\.__VERDACCIO_BASENAME_UI_OPTIONS=[^<]{0,1000})(\d+(?:\.\d+)+)/,
    asset: /\/-\/static\/(?:main|runtime|vendors)\.[\da-f]+\.js$/,
  }),
  product('Grafana', 'application', {
    cookie: /^grafana_session/,
    body: /"subTitle":"Grafana v([\d.]+)|<title>Grafana</,
    asset: /\/public\/(?:build\/grafana\.|img\/grafana_)/,
  }),
  product('Kibana', 'application', { header: headers(`kbn-version: ${VERSION}`, 'kbn-name:') }),
  product('Elasticsearch', 'application', {
    body: /(?<="version" ?: ?\{\s{0,8})"number" ?: ?"([\d.]+)"(?=[^}]{0,800}"lucene_version")/,
    header: headers('x-elastic-product: Elasticsearch'),
  }),
  product('OpenSearch', 'application', {
    body: /"distribution" ?: ?"opensearch",\s{0,8}"number" ?: ?"([\d.]+)"/,
  }),
  product('Confluence', 'application', {
    header: headers('x-confluence-request-time:'),
    body: /<span id=["']footer-build-information["']>([\d.]+)</,
  }),
  product('Jira', 'application', {
    body: /<meta name="application-name" content="JIRA"(?:[^<>]{0,60}data-version="([\d.]+)")?/,
  }),
  product('Keycloak', 'application', {
    cookie: /^(?:KC_RESTART|KEYCLOAK_IDENTITY)$/,
    asset: /\/resources\/[\w.]+\/(?:login|admin|account|welcome)\/keycloak/,
  }),
  product('Nextcloud', 'application', {
    cookie: /nc_sameSiteCookie/,
    asset: /\/dist\/core-(?:common|main)\.js$/,
  }),
  product('Moodle', 'application', { cookie: /^MoodleSession/, body: /\bM\.cfg = \{"wwwroot":/ }),
  product('Roundcube', 'application', {
    cookie: /^roundcube_sessid$/,
    body: /\bvar rcmail = new rcube_webmail\(/,
  }),
  product('phpMyAdmin', 'application', {
    cookie: /^(?:__Secure-)?(?:phpMyAdmin|pma_lang)/,
    // What follows the number may name a distribution.
    body: /(?:\bPMA_VERSION|\barg_separator:"[^"]{1,6}",version):"(\d+(?:\.\d+)+)[^"]{0,40}"/,
    stamp: new RegExp(String.raw`js/messages\.php\?l=[\w@]+&v=${VERSION}[\w%.+~-]{0,40}`),
  }),
  product('Microsoft Exchange', 'application', {
    header: headers('x-owa-version:'),
    asset: /^\/owa\/auth\//,
  }),
  product('Zabbix', 'application', {
    cookie: /^zbx_session/,
    body: /<meta name="Author" content="Zabbix SIA"/,
  }),
];
