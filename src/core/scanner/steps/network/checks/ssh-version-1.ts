import type { SshFacts } from '../protocols/ssh.js';
import { detectionAt, nmapScript, type ServiceCheck } from '../service-check.js';

export const sshVersion1: ServiceCheck<SshFacts> = {
  id: 'ssh-version-1',
  title: 'SSH version 1 enabled',
  description:
    'The first version of SSH is broken: an attacker on the path can change or take over a session.',
  severity: 'high',
  cwe: [327],
  remediation: 'Allow only version 2, and upgrade a server that cannot.',
  topics: ['encryption'],
  judge({ place, facts }) {
    const proof = {
      summary: 'The server began a key exchange with a client of version 1.5',
      exchanges: [{ request: 'SSH-1.5', response: 'SSH_SMSG_PUBLIC_KEY' }],
      command: nmapScript(place, 'sshv1'),
    };
    return facts.speaksVersion1 ? [detectionAt(place, proof)] : [];
  },
};
