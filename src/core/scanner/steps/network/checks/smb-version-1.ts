import { provenBy } from '../service-check.js';

export const smbVersion1 = provenBy('version1', {
  id: 'smb-version-1',
  title: 'SMB version 1 enabled',
  description:
    'SMB 1 has no encryption and no protection against downgrades, and worms have spread through its flaws.',
  severity: 'high',
  cwe: [477],
  remediation:
    'Turn it off: "Set-SmbServerConfiguration -EnableSMB1Protocol $false" on Windows, "server min protocol = SMB2_10" in Samba.',
  topics: ['configuration'],
});
