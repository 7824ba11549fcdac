// The result is stored with each finding. A change here needs a migration that sets `findings.topics` to null.

import { FLAW_TOPIC_IDS, type FlawTopic, maskOf } from '../../shared/catalogue/topics.js';
import type { ReportedFlaw } from '../../shared/contracts/finding.js';
import { loadChecks } from './load-checks.js';

type Flaw = Pick<ReportedFlaw, 'check' | 'title' | 'cwe' | 'cve' | 'component'>;

const CWES: Partial<Record<FlawTopic, readonly number[]>> = {
  encryption: [261, 295, 296, 297, 298, 299, 310, 311, 319, 322, 324, 325, 326, 327, 328, 523, 614, 757],
  patching: [477, 937, 1035, 1104, 1395],
  exposure: [
    200, 213, 215, 219, 284, 306, 312, 359, 425, 497, 527, 530, 532, 538, 540, 548, 552, 668, 732, 749,
  ],
  configuration: [
    2, 11, 13, 15, 16, 209, 250, 276, 489, 524, 525, 650, 693, 756, 942, 1004, 1021, 1188, 1275,
  ],
  application: [
    20, 22, 23, 73, 74, 77, 78, 79, 80, 89, 90, 91, 93, 94, 95, 97, 98, 113, 116, 119, 120, 125, 190, 269,
    285, 346, 352, 362, 400, 416, 434, 444, 502, 601, 611, 639, 643, 644, 776, 787, 829, 840, 862, 863, 915,
    917, 918, 943, 1321, 1333, 1336,
  ],
  authentication: [
    287, 288, 290, 294, 306, 307, 308, 347, 384, 521, 523, 613, 620, 640, 1390, 1391, 1392, 1393,
  ],
  secrets: [256, 257, 259, 260, 321, 522, 798],
  source: [527, 540, 541, 615],
};

/** For a rule and its title, where another tool, a template or a person gave no CWE that is listed above. */
const WORDS: Partial<Record<FlawTopic, RegExp>> = {
  encryption: /\b(ssl|tls)(v?\d)?\b|cipher|certificate|clear.?text|unencrypted|\bhsts\b/i,
  patching: /out.?of.?date|outdated|unsupported|end.of.life|\beol\b|security update|multiple vulnerab/i,
  exposure: /expos(ed|ure)|disclos|\bleak|directory (listing|browsing)|publicly/i,
  configuration: /misconfig|\bheaders?\b|\bcookies?\b|\bdebug|\bsigning\b/i,
  application: /injection|cross.site|\b(xss|sqli|csrf|ssrf|xxe|idor)\b|traversal|open.redirect|deserial/i,
  authentication:
    /authentication|unauthenticated|default.(login|password|credential)|weak.password|anonymous/i,
  secrets: /\bsecrets?\b|api.key|private.key|access.(key|token)|hard.?coded/i,
  cloud: /\b(s3|aws|azure|gcp|bucket|kubernetes|k8s)\b/i,
  mail: /\b(spf|dmarc|dkim)\b|open.relay/i,
};

/** So that whatever stands against a narrow topic also stands against the requirements that take in all. */
const WIDER: Partial<Record<FlawTopic, FlawTopic>> = {
  authentication: 'configuration',
  secrets: 'exposure',
  source: 'exposure',
  cloud: 'configuration',
  mail: 'configuration',
};

/** For a finding whose check names no topics. One of no known kind is `other`. */
function topicsOf({ check, title, cwe, cve, component }: Flaw): FlawTopic[] {
  const byCwe = FLAW_TOPIC_IDS.filter((topic) => cwe.some((id) => CWES[topic]?.includes(id)));
  // The CWE of an advisory tells of its vendor's code. The user's part is the patch, or a cipher to turn off.
  if (cve.length > 0 || component !== null)
    return byCwe.includes('encryption') && component === null ? ['patching', 'encryption'] : ['patching'];

  const found =
    byCwe.length > 0 ? byCwe : FLAW_TOPIC_IDS.filter((topic) => WORDS[topic]?.test(`${check} ${title}`));
  return found.length > 0
    ? [...new Set(found.flatMap((topic) => [topic, WIDER[topic] ?? topic]))]
    : ['other'];
}

/** Returns a function that gives each of these flaws its value of `findings.topics`. */
export async function topicMaskerFor(flaws: readonly Flaw[]): Promise<(flaw: Flaw) => number> {
  // Other tools' rules, templates and manual findings have their source before a colon.
  const needsChecks = flaws.some(({ check, cve }) => !check.includes(':') && !cve.includes(check));
  const checks = needsChecks ? await loadChecks() : undefined;
  return (flaw) => maskOf(checks?.get(flaw.check)?.topics ?? topicsOf(flaw));
}
