import { asChannel, listDestinations } from '../../outbox/describe.js';
import { chooseProject } from '../../projects/access.js';
import type { Handlers } from '../context.js';

export const handlers: Handlers<'notifications'> = {
  async listChannels({ store: { db }, actor }, { project }) {
    const { id } = await chooseProject(db, actor, project, 'read');
    const rows = await listDestinations(db, id, 'channel');
    return { channels: await Promise.all(rows.map((row) => asChannel(db, row))) };
  },
};
