import type { Calls, World } from './world.js';

export async function complianceCalls({ alice, project, secret }: World): Promise<Calls> {
  const requirement = { project, framework: 'soc2', requirement: 'CC1.1' } as const;
  const { files } = await alice.call('updateRequirement', {
    ...requirement,
    files: [{ name: 'policy.txt', content: btoa(secret) }],
  });
  const { id } = await alice.call('takeSnapshot', { project });
  const today = new Date().toISOString().slice(0, 10);
  return {
    getCompliance: ['read', () => ({ project })],
    listRequirementFindings: ['read', () => requirement],
    updateRequirement: ['change', () => ({ ...requirement, note: secret })],
    getEvidenceFile: ['read', () => ({ id: files[0]!.id })],
    getComplianceSettings: ['read', () => ({ project })],
    saveComplianceSettings: ['change', () => ({ project, evidence_days: 30 })],
    listComplianceNotices: ['read', () => ({ project })],
    dismissComplianceNotices: ['change', () => ({ project })],
    takeSnapshot: ['change', () => ({ project })],
    listSnapshots: ['read', () => ({ project })],
    previewSnapshot: ['read', () => ({ id })],
    downloadSnapshot: ['read', () => ({ id, format: 'csv' })],
    listOrphanedSnapshots: ['own', () => ({})],
    downloadOrphanedSnapshot: ['own', () => ({ id, format: 'csv' })],
    downloadAuditPack: ['read', () => ({ project, from: today, to: today })],
  };
}
