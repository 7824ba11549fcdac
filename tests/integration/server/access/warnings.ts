import { raiseWarning } from '../../../../src/core/features/warnings/raise.js';
import type { Calls, World } from './world.js';

export async function warningsCalls({ db, project, secret }: World): Promise<Calls> {
  const { id } = await raiseWarning(db, {
    projectId: project,
    assetId: null,
    key: 'a',
    type: 'other',
    title: secret,
    description: '',
    source: 'Lab',
  });
  return {
    listThreats: ['read', () => ({ project })],
    listRecentThreats: ['own', () => ({})],
    getThreat: ['read', () => ({ id })],
    analyzeThreat: ['read', () => ({ threat_id: id })],
    handleThreats: ['read', () => ({ threats: [id], status: 'acknowledged' })],
  };
}
