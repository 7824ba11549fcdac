import { storeAlerts } from '../../../../src/core/features/integrations/store-alerts.js';
import type { Calls, World } from './world.js';

export async function siemCalls({ alice, project, lab, db }: World): Promise<Calls> {
  // No finding is critical, so none is sent.
  const wish = {
    project,
    name: 'SOC',
    provider: 'qradar',
    endpoint_url: `tcp://${lab.endpoint}`,
    min_severity: 'critical',
  } as const;
  const { id } = await alice.call('createSiemIntegration', wish);
  const row = await db.selectFrom('destinations').selectAll().where('id', '=', id).executeTakeFirstOrThrow();
  await storeAlerts(db, row, [
    { id: '1', category: '', severity: 'low', title: 'Alert', description: '', at: new Date(), raw: {} },
  ]);
  const [event] = (await alice.call('listSiemEvents', { project })).events;
  return {
    listSiemIntegrations: ['read', () => ({ project })],
    createSiemIntegration: ['change', () => wish],
    updateSiemIntegration: ['change', () => ({ id, sync_interval: 600 })],
    deleteSiemIntegration: [
      'change',
      async () => ({ id: (await alice.call('createSiemIntegration', wish)).id }),
    ],
    listSiemEvents: ['read', () => ({ project })],
    updateSiemEvent: ['read', () => ({ id: event!.id, status: 'investigating' })],
  };
}
