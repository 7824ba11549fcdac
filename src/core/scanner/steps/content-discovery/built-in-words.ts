// Names that show something. Those that do something when requested, such as cron.php, are left out.
const GROUPS = {
  administration: `admin administrator administration admin.php admin.html admin.aspx admin.jsp adminpanel
    admin-panel admin_area admincp backend backoffice console control controlpanel cp cpanel dashboard manage
    management manager moderator operator panel portal root staff superadmin superuser supervisor sysadmin system
    webadmin webmaster siteadmin cms editor internal intranet extranet private restricted secret secrets secure
    hidden protected`,
  accounts: `account accounts auth authentication login login.php login.html login.aspx login.jsp signin sign-in
    signup sign-up register register.php registration profile profile.php profiles user user.php users users.php
    member members membership customer customers client clients partner partners employee employees oauth oauth2
    openid saml sso session sessions token tokens password forgot-password me my settings settings.php preferences
    roles groups permissions`,
  interfaces: `api apis api.php api/v1 api/v2 api/v3 api/users api/admin api/docs api/health api/status api/config
    api-docs apidocs v1 v2 v3 rest rpc jsonrpc xmlrpc.php soap wsdl ws service services webservice webservices graphql
    graphiql playground swagger swagger-ui swagger-ui.html swagger.json swagger.yaml openapi.json openapi.yaml redoc
    v2/api-docs v3/api-docs odata gateway proxy ajax ajax.php json xml callback webhook webhooks events socket
    schema query`,
  operations: `status health healthz healthcheck readyz livez ping metrics monitor monitoring stats statistics
    analytics info info.php version debug debug.php diagnostics trace actuator server-status server-info phpinfo.php
    log logs logging audit errors error error.php queue queues jobs tasks workers scheduler grafana kibana prometheus
    nagios zabbix munin awstats webalizer`,
  development: `dev devel develop development test tests testing test.php test.html test.txt qa uat stage staging
    preview preprod prod production beta alpha demo demos sandbox sample samples example examples draft drafts new
    old legacy deprecated experimental lab labs prototype temp tmp scratch build builds dist release releases src
    source sources code git svn repo repository ci jenkins gitlab coverage storybook`,
  storage: `backup backups bak archive archives dump dumps export exports import imports data database databases db
    sql mysql file files file.php upload uploads upload.php uploaded download downloads download.php attachment
    attachments document documents docs doc media storage store share shared public cache ftp pub reports report
    report.php invoices receipts csv pdf records snapshots`,
  structure: `app apps application assets static resources res content css js scripts script styles img images image
    photos pictures video videos audio fonts icons lib libs library include includes inc common core classes
    components modules plugins extensions addons themes theme templates template views layouts vendor node_modules
    bin cgi-bin etc var web www site sites html php tools tool util utils utilities config configs configuration
    conf config.php setup install installer locale lang i18n`,
  pages: `index index.php index.html index.htm index.jsp default.aspx default.asp home home.php main main.php about
    about-us contact contact.php contact-us help faq support feedback search search.php blog news article articles
    post posts page pages page.php view view.php category categories tags comments forum forums community wiki kb
    guide manual gallery calendar careers team press legal privacy terms sitemap feed rss newsletter survey form
    forms chat messages inbox notifications mail email webmail guestbook welcome mobile en redirect print embed`,
  commerce: `shop cart basket checkout order orders product products product.php catalog catalogue item items
    inventory payment payments billing invoice pricing plans subscriptions coupons offers booking bookings tickets
    crm erp hr finance sales marketing projects vendors suppliers transactions wallet`,
  products: `wp-admin wp-content wp-includes wp-json wp-login.php wordpress wp joomla drupal typo3 magento moodle
    mediawiki dokuwiki phpmyadmin phpMyAdmin pma adminer adminer.php pgadmin roundcube owa nextcloud owncloud
    confluence jira redmine solr elasticsearch kibana/app sonar nexus artifactory keycloak umbraco sitecore ghost
    strapi matomo piwik phpbb manager/html host-manager ckeditor tinymce elfinder filemanager WEB-INF META-INF
    App_Data aspnet_client`,
  files: `README README.md README.txt readme.html CHANGELOG CHANGELOG.md CHANGELOG.txt LICENSE LICENSE.txt INSTALL.txt
    TODO todo.txt notes.txt users.txt humans.txt security.txt crossdomain.xml clientaccesspolicy.xml manifest.json
    asset-manifest.json config.json config.js env.js sw.js service-worker.js version.txt version.json
    sitemap_index.xml .well-known/security.txt .well-known/openid-configuration .well-known/jwks.json
    .well-known/assetlinks.json .well-known/apple-app-site-association .gitignore .dockerignore .editorconfig`,
};

export const BUILT_IN_WORDS: readonly string[] = Object.values(GROUPS).flatMap((group) => group.split(/\s+/));

/** Those that are most often forgotten inside a folder, and do most harm there. */
export const BEST_WORDS: readonly string[] = `admin api backup backups config data debug dev docs export files
  internal logs old private test tmp uploads v1 v2 admin.php config.json info.php test.php`.split(/\s+/);
