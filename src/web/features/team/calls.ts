import type { CallName } from '../../../core/contracts/index.js';

export const TEAM_CALLS: CallName[] = ['getTeam', 'listProjects', 'listIdentities'];
