import type { Report } from '../../shared/contracts/report.js';

/** The lists of a report that hold what was seen, each with what tells its items apart. They are sorted by that too. */
const IDENTITIES = {
  advisories: ({ name }) => name,
  subdomains: ({ name }) => name,
  dns_records: ({ name, type, value }) => `${name} ${type} ${value}`,
  archived_urls: ({ url }) => url,
  mail_policies: ({ domain }) => domain,
  registrations: ({ subject }) => subject,
  security_contacts: ({ url }) => url,
  hosts: ({ host }) => host,
  ports: ({ host, port, protocol = '' }) => `${host} ${port} ${protocol}`,
  tls: ({ host, port }) => `${host} ${port}`,
  technologies: ({ place, name }) => `${place} ${name.toLowerCase()}`,
  urls: ({ url, method }) => `${url} ${method}`,
  forms: ({ action, method }) => `${action} ${method}`,
  buckets: ({ url }) => url,
  access: ({ url, method, id }) => `${url} ${method} ${id}`,
  refused: ({ place }) => place,
  withheld: ({ url, method, id }) => `${url} ${method} ${id}`,
  cleanup: ({ at, id, url, method }) => `${at} ${id} ${url} ${method}`,
} satisfies Partial<Identities<keyof Report>>;

type Identities<Lists extends keyof Report> = {
  [List in Lists]: (item: Report[List] extends readonly (infer Item)[] ? Item : never) => string;
};

export type SurveyList = keyof typeof IDENTITIES;

export function identityIn<List extends SurveyList>(list: List): (item: Report[List][number]) => string {
  return IDENTITIES[list] as (item: Report[List][number]) => string;
}
