import { listChanges, standingOf } from '../../features/changes/list.js';
import type { Handlers } from '../context.js';

export const handlers: Handlers<'changes'> = {
  listChanges: async ({ store: { db }, actor }, { after }) =>
    listChanges(db, await standingOf(db, actor), after),
};
