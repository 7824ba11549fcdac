/** Common names of virtual hosts that have no DNS record. */
export const HOST_WORDS: readonly string[] = Object.values({
  stages:
    'dev development test testing qa uat stage staging preprod preview beta demo sandbox old new legacy backup',
  staff:
    'admin administration backoffice backend manage panel console dashboard portal internal intranet private corp',
  services: 'www api app auth sso static files upload mail webmail shop blog cms wiki docs crm support',
  tools:
    'git gitlab jenkins ci jira grafana kibana prometheus monitoring metrics status logs db phpmyadmin registry vault',
}).flatMap((words) => words.split(' '));
