import { isAddress } from '../../../../platform/net/address.js';
import { listSome } from '../../../../shared/support/text.js';
import { judgeCertificates, type TlsCheck } from '../tls-check.js';
import { SOUND_CERTIFICATE } from './fixes.js';

export const certificateNameMismatch: TlsCheck = {
  id: 'tls-certificate-name-mismatch',
  title: 'TLS certificate name mismatch',
  description:
    'The certificate does not name this host, so a client cannot tell the server from an impostor.',
  severity: 'medium',
  cwe: [297],
  remediation: 'Serve a certificate whose subject alternative names include every name that clients use.',
  topics: ['encryption'],
  fix: SOUND_CERTIFICATE,
  imported: { title: [/\b(?:SSL|TLS)\b/i, /certificate/i, /wrong hostname|mismatch/i], rank: 15 },
  judge: (facts) =>
    judgeCertificates(facts, ({ name_matches, names }) => {
      if (name_matches) return undefined;
      const summary = `The certificate is for ${listSome(names, 5) || 'no name'}, not for ${facts.host}`;
      // Few clients reach a server by its address, so that alone says little of the set-up.
      return isAddress(facts.host)
        ? { summary, severity: 'low', grading: 'A' }
        : { summary, grading: 'distrust' };
    }),
};
