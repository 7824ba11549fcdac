import { asIntegration, listDestinations } from '../../outbox/describe.js';
import { chooseProject } from '../../projects/access.js';
import type { Handlers } from '../context.js';

export const handlers: Handlers<'siem'> = {
  async listSiemIntegrations({ store: { db }, actor }, { project }) {
    const { id } = await chooseProject(db, actor, project, 'read');
    const rows = await listDestinations(db, id, 'siem');
    return { integrations: await Promise.all(rows.map((row) => asIntegration(db, row))) };
  },
};
