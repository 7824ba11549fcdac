import type { CheckInfo } from '../../engine/check.js';
import type { CheckGuidance } from '../../fixes/guidance.js';
import type { EndOfLife } from '../../intel/end-of-life.js';
import type { Software } from '../../intel/software.js';

export const END_OF_LIFE = 'end-of-life';
export const END_OF_LIFE_GUIDANCE: CheckGuidance = { id: END_OF_LIFE, topics: ['patching'] };

export function endOfLife({ successor }: EndOfLife, software: Software): CheckInfo {
  const { name, version, distribution, isLibrary } = software;
  const support = distribution
    ? ` This build is from ${distribution}, whose own support may last longer.`
    : '';
  return {
    id: END_OF_LIFE,
    title: 'Software past its end of life',
    description: `Its makers no longer publish security fixes for this line of releases, so new flaws stay open.${support}`,
    severity: isLibrary || distribution ? 'low' : 'medium',
    cwe: [1104],
    remediation: `Move to a line of ${name} that is still maintained${successor ? `: ${successor} or later` : ''}.`,
    known: {
      component: { name, version, fixed_version: successor, distribution },
      cve: [],
      cvss: null,
      cvss_vector: null,
      references: [],
    },
  };
}

export function describeEnd({ cycle, since }: EndOfLife): string {
  if (cycle === null) return 'That version is no longer maintained.';
  return `Security fixes for ${cycle} ${since ? `ended on ${since}` : 'have ended'}.`;
}
