import { provenBy } from '../service-check.js';

export const smbSigning = provenBy('unsigned', {
  id: 'smb-signing-not-required',
  title: 'SMB signing not required',
  description: "An attacker on the network can relay someone else's sign-in to this server, and act as them.",
  severity: 'medium',
  cwe: [924],
  remediation:
    'Require it: "Set-SmbServerConfiguration -RequireSecuritySignature $true" on Windows, "server signing = mandatory" in Samba.',
  topics: ['configuration'],
});
