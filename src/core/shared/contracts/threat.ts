import type { Threat } from './finding.js';

/** What the feeds say of a finding, in words. Undefined where they say nothing. */
export function threatFactsOf(threat: Threat | null | undefined): Record<'KEV' | 'EPSS', string | undefined> {
  const { kev_added: listedOn, ransomware, epss } = threat ?? {};
  const chance = typeof epss === 'number' ? (100 * epss).toFixed(1) : undefined;
  return {
    KEV: listedOn
      ? `Known to be exploited, listed on ${listedOn}${ransomware ? '; used by ransomware' : ''}`
      : undefined,
    EPSS: chance && `${chance}% chance of exploitation within 30 days`,
  };
}
