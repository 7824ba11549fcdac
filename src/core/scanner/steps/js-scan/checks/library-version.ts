import type { Check } from '../../../engine/check.js';
import type { Script } from '../script.js';

export const libraryVersion: Check<Script> = {
  id: 'js-library',
  title: 'JavaScript library in use',
  description: 'The site ships this version of a library. That is no flaw by itself.',
  severity: 'info',
  cwe: [],
  remediation: 'Keep the library up to date, and remove it if nothing uses it.',
  topics: ['patching'],
  fix: { action: 'Keep the JavaScript libraries up to date' },
  softwareIn: ({ parameter }) => ({ product: parameter }),

  judge: (script) =>
    script.analysis.libraries.map(({ name, version, proof, at }) => ({
      location: script.provenance.location,
      cause: script.site,
      parameter: `${name}@${version}`,
      evidence: script.evidence(`${name} ${version} names itself in ${script.describe(at)}.`, proof),
    })),
};
