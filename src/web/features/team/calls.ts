import type { CallName } from '../../../core/shared/contracts/index.js';

export const TEAM_CALLS: CallName[] = ['getTeam', 'listProjects', 'listIdentities'];
