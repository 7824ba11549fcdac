import type { Calls, World } from './world.js';

export async function contentCalls(_world: World): Promise<Calls> {
  return {
    getPages: ['own', () => ({})],
    listPages: ['own', () => ({})],
    savePage: ['own', () => ({ page: 'dashboard', title: 'For users' })],
    resetPage: ['own', () => ({ page: 'dashboard' })],

    getAdminOverview: ['own', () => ({})],
    getSecurityOverview: ['own', () => ({})],
    getSettingsForm: ['own', () => ({})],
    saveSettings: ['own', () => ({ values: { session_timeout: 12 } })],
    sendTestMail: ['own', () => ({ to: 'admin@example.test' })],
    resetSettings: ['own', () => ({})],
  };
}
