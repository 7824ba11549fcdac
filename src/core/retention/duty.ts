import { forgetExpired } from '../accounts/authenticate.js';
import type { Duty } from '../duties/duty.js';

export const retentionDuty: Duty = async ({ store }) => {
  await forgetExpired(store.db);
  return null;
};
