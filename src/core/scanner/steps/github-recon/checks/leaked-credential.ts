import type { Check } from '../../../engine/check.js';
import type { Results } from '../results.js';

export const leakedCredential: Check<Results> = {
  id: 'github-leaked-credential',
  title: 'Credential in public code that names the domain',
  description:
    'A public file on GitHub holds a key or a password beside the domain. Anyone can find it by searching.',
  severity: 'high',
  cwe: [540, 798],
  remediation:
    'Find out whose it is, revoke it, and look through its logs for misuse. Then have the file removed. ' +
    'Removal alone is not enough: history, forks and caches keep it.',
  topics: ['secrets', 'exposure'],

  judge: ({ domain, mentions, evidence }) =>
    mentions.flatMap((mention) =>
      mention.secrets.map(({ name, severity, label, isPlain }) => {
        const file = `${mention.repository}/${mention.path}`;
        return {
          location: domain,
          parameter: `${name} in ${file}: ${label}`,
          severity,
          confidence: isPlain ? 'likely' : 'possible',
          evidence: evidence(`${name} in ${file}: ${label}. It was not tried.`, [mention]),
        };
      }),
    ),
};
