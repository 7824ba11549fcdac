/** What findings are about. Each has a bit of `findings.topics` by its place here, so add only at the end. */
const FLAW_TOPICS = {
  encryption: 'encryption in transit',
  patching: 'known flaws of software',
  exposure: 'exposed services and files',
  configuration: 'configuration',
  application: 'flaws of applications',
  authentication: 'authentication',
  secrets: 'leaked secrets',
  source: 'exposed source code',
  cloud: 'cloud services',
  mail: 'mail policies',
  other: 'flaws of no known kind',
};

/** How the work is done, as far as Parapet's own records tell. Overdue findings stand against `remediation`. */
const PRACTICES = {
  scanning: 'regular scans',
  remediation: 'fixing in time',
  logging: 'SIEM events',
  inventory: 'the asset inventory',
};

export type FlawTopic = keyof typeof FLAW_TOPICS;
export type Topic = FlawTopic | keyof typeof PRACTICES;

export const FLAW_TOPIC_IDS = Object.keys(FLAW_TOPICS) as FlawTopic[];

export function nameOfTopic(topic: Topic): string {
  return { ...FLAW_TOPICS, ...PRACTICES }[topic];
}

export function maskOf(topics: readonly Topic[]): number {
  return FLAW_TOPIC_IDS.reduce((mask, id, bit) => (topics.includes(id) ? mask | (1 << bit) : mask), 0);
}
