/** What an author may leave out of a document. The summary, with what was not tested, always stays. */
export const OPTIONAL_SECTIONS = {
  exchanges: 'Requests and responses',
  accepted: 'Accepted Risks and False Positives',
  resolved: 'Resolved Findings',
  scope: 'Scope and Limits',
  withheld: 'Withheld Requests',
  cleanup: 'To Clean Up',
  domains: 'Domains',
  services: 'Services and Software',
} as const;

export type OptionalSection = keyof typeof OPTIONAL_SECTIONS;

export const OPTIONAL_SECTION_IDS = Object.keys(OPTIONAL_SECTIONS) as OptionalSection[];
