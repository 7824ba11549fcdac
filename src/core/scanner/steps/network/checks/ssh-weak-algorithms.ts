import { listSome, truncate } from '../../../../shared/support/text.js';
import type { SshAlgorithms, SshFacts } from '../protocols/ssh.js';
import { detectionAt, nmapScript, type ServiceCheck } from '../service-check.js';

const MAX_SHOWN = 40;

// HMAC with SHA-1 and UMAC-64 are left out: no attack on them is known, and OpenSSH offers them by default.
const WEAKNESSES: [kind: keyof SshAlgorithms, broken: RegExp, dated: RegExp][] = [
  ['key exchange', /group1-sha1|^rsa1024-/, /-sha1(?:$|[-@])/],
  ['host key', /^ssh-dss/, /^ssh-rsa(?:$|-cert)/],
  ['cipher', /^(?:none$|arcfour|des\b|3des|blowfish|cast128|idea)/, /-cbc(?:$|@)/],
  ['MAC', /^none$/, /^hmac-(?:md5|.*-96)/],
];

export const sshWeakAlgorithms: ServiceCheck<SshFacts> = {
  id: 'ssh-weak-algorithms',
  title: 'SSH offers weak algorithms',
  description:
    'A client that picks one of these algorithms gets a session that is easier to read, change or impersonate.',
  severity: 'low',
  cwe: [327],
  remediation:
    'Remove them from the server: in sshd_config, under KexAlgorithms, HostKeyAlgorithms, Ciphers and MACs.',
  topics: ['encryption'],
  judge: ({ place, facts }) =>
    WEAKNESSES.flatMap(([kind, broken, dated]) => {
      const offered = (facts.algorithms?.[kind] ?? []).map((name) => truncate(name, 64));
      const weak = offered.filter((name) => broken.test(name) || dated.test(name));
      if (weak.length === 0) return [];
      return detectionAt(place, {
        parameter: kind,
        severity: weak.some((name) => broken.test(name)) ? 'medium' : 'low',
        summary: `The server offers ${listSome(weak, 12)}`,
        exchanges: [{ request: 'SSH-2.0', response: `KEXINIT, ${kind}: ${listSome(offered, MAX_SHOWN)}` }],
        command: nmapScript(place, 'ssh2-enum-algos'),
      });
    }),
};
