import type { StepId } from './steps.js';

interface FlawTopicDefinition {
  name: string;
  /** Checks whose completion shows that the topic was looked into, each with the step that runs it. */
  testedBy: readonly (readonly [StepId, string])[];
}

/** What findings are about. Each has a bit of `findings.topics` by its place here, so add only at the end. */
export const FLAW_TOPICS = {
  encryption: { name: 'encryption in transit', testedBy: [['ssl_analysis', 'tls-obsolete-protocol']] },
  patching: { name: 'known flaws of software', testedBy: [['vuln_scan', 'known-vulnerabilities']] },
  exposure: { name: 'exposed services and files', testedBy: [['vuln_scan', 'exposed-sql-dump']] },
  configuration: {
    name: 'configuration',
    testedBy: [
      ['web_crawl', 'directory-listing'],
      ['web_security_advanced', 'cors-misconfiguration'],
    ],
  },
  application: {
    name: 'flaws of applications',
    testedBy: [
      ['vuln_scan', 'sql-injection'],
      ['xss_scan', 'reflected-xss'],
    ],
  },
  authentication: { name: 'authentication', testedBy: [['api_security', 'api-missing-authentication']] },
  secrets: {
    name: 'leaked secrets',
    testedBy: [
      ['vuln_scan', 'exposed-env-file'],
      ['js_scan', 'js-exposed-credential'],
    ],
  },
  source: { name: 'exposed source code', testedBy: [['vuln_scan', 'exposed-git']] },
  cloud: { name: 'cloud services', testedBy: [['cloud_security', 'cloud-bucket-listable']] },
  mail: { name: 'mail policies', testedBy: [['osint_intelligence', 'spf-missing']] },
  other: { name: 'flaws of no known kind', testedBy: [] },
} as const satisfies Record<string, FlawTopicDefinition>;

/** How the work is done, as far as Parapet's own records tell. Overdue findings stand against `remediation`. */
const PRACTICES = {
  scanning: { name: 'regular scans' },
  remediation: { name: 'fixing in time' },
  logging: { name: 'SIEM events' },
  inventory: { name: 'the asset inventory' },
} as const;

export type FlawTopic = keyof typeof FLAW_TOPICS;
export type Topic = FlawTopic | keyof typeof PRACTICES;

export const FLAW_TOPIC_IDS = Object.keys(FLAW_TOPICS) as FlawTopic[];

export function nameOfTopic(topic: Topic): string {
  return { ...FLAW_TOPICS, ...PRACTICES }[topic].name;
}

export function maskOf(topics: readonly Topic[]): number {
  return FLAW_TOPIC_IDS.reduce((mask, id, bit) => (topics.includes(id) ? mask | (1 << bit) : mask), 0);
}
