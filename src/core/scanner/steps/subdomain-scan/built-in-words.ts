const GROUPS = {
  sites: `
    www www1 www2 www3 web web1 web2 web01 m mobile home site sites main app apps application portal my go
    get start landing pages blog blogs news press media events careers jobs about info contact community
    forum forums wiki docs doc documentation help helpdesk support kb faq learn learning academy training
    lms moodle library research labs survey forms feedback newsletter marketing promo campaign links link
    partners partner affiliates investors brand`,
  commerce: `
    shop store cart checkout pay payment payments billing invoice invoices orders order booking tickets
    catalog customer customers client clients members member account accounts user users vendor vendors
    supplier suppliers b2b pos`,
  stages: `
    dev dev1 dev2 develop development test test1 test2 testing qa uat sit stage staging stg preprod pre prod
    production live demo sandbox beta alpha preview canary next new old legacy archive backup backups bak
    temp tmp trial pilot lab perf int integration release v1 v2 v3`,
  interfaces: `
    api api1 api2 apis rest graphql grpc rpc ws wss socket gateway gw apigw backend frontend service
    services svc webhook webhooks hooks developer developers swagger sdk feed feeds push notify
    notifications search stream streaming data`,
  identity: `
    auth login signin signup sso id idp identity oauth openid saml adfs sts keycloak okta iam ldap ad dc dc1
    dc2 radius mfa otp password reset register secure security pki ca crl ocsp cert certs vault secrets`,
  administration: `
    admin administrator adm manage manager management console control panel cp cpanel whm plesk webmin
    dashboard backoffice office staff internal intranet extranet corp private ops tools phpmyadmin pma
    adminer pgadmin cms wp wordpress drupal editor`,
  mail: `
    mail mail1 mail2 mail3 email webmail smtp smtp1 smtp2 imap pop pop3 mx mx1 mx2 mx3 mta relay mailer
    mailgw mailhost bounce bounces lists list exchange owa outlook autodiscover autoconfig zimbra roundcube
    spam antispam mta-sts`,
  network: `
    ns ns1 ns2 ns3 ns4 dns dns1 dns2 ntp time dhcp vpn vpn1 vpn2 sslvpn openvpn wg remote access connect rdp
    rds rdweb citrix vdi desktop terminal ssh bastion jump proxy proxy1 lb lb1 edge origin direct ingress
    traefik waf firewall fw router switch wifi wlan guest dmz ipv4 ipv6 host host1 server server1 server2
    srv srv1 node node1 vps cloud`,
  files: `
    cdn cdn1 cdn2 static static1 assets img images image photos video videos files file download downloads
    dl upload uploads content cache storage s3 minio bucket nas share sharepoint drive nextcloud owncloud
    dav webdav ftp sftp transfer sync mirror updates update public`,
  engineering: `
    git gitlab github gitea bitbucket svn code repo repos source review gerrit ci cd build builds jenkins
    teamcity bamboo drone argocd deploy registry docker harbor nexus artifactory packages npm maven sonar
    sonarqube k8s kube kubernetes cluster rancher portainer openshift consul nomad ansible awx puppet
    terraform config`,
  databases: `
    db db1 db2 database sql mysql mariadb postgres pg mssql oracle mongo mongodb redis memcached elastic
    elasticsearch es opensearch solr kafka rabbitmq mq mqtt queue warehouse airflow jupyter notebook
    metabase superset tableau bi reports report reporting analytics`,
  monitoring: `
    status health uptime monitor monitoring metrics stats grafana prometheus alertmanager alerts kibana logs
    log logging syslog graylog splunk siem sentry apm jaeger zabbix nagios icinga netbox matomo track
    tracking`,
  office: `
    jira confluence redmine projects tracker ticket servicedesk itsm crm erp sap odoo hr payroll finance
    sales legal calendar chat mattermost matrix meet meeting conference voip sip pbx phone lyncdiscover
    print printer scan camera mdm enterpriseenrollment inventory iot`,
  machines: `
    vcenter esxi vmware proxmox pve hyperv ilo idrac ipmi aws azure gcp`,
  regions: `
    us eu uk de fr nl it jp cn in au br en asia emea apac east west us-east us-west global`,
};

/** Common host names, grouped by purpose. */
export const BUILT_IN_WORDS: readonly string[] = [
  ...new Set(Object.values(GROUPS).flatMap((words) => words.trim().split(/\s+/))),
];
