import type { Check } from '../../../engine/check.js';
import type { Script } from '../script.js';

export const exposedCredential: Check<Script> = {
  id: 'js-exposed-credential',
  title: 'Credential in a script',
  description:
    'A script holds a secret key or a password. Anyone who can load the script can read and use it.',
  severity: 'high',
  cwe: [798],
  remediation:
    'Revoke the credential and look through its logs for misuse. Keep the new one on the server, and let the ' +
    'page call an endpoint of yours that uses it.',
  topics: ['secrets', 'exposure'],
  testsTopic: 'secrets',
  fix: { action: 'Revoke the credentials in scripts' },

  judge: (script) =>
    script.analysis.credentials.map(({ name, severity, label, at }) => ({
      location: script.provenance.location,
      cause: script.site,
      parameter: `${name}: ${label}`,
      severity,
      // Only trying it would show that it is valid.
      confidence: 'likely',
      // Without its surroundings, where a secret of an unknown format may stand.
      evidence: script.evidence(`${name} in ${script.describe(at)}. It was not tried.`, label),
    })),
};
