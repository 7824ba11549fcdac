import { appCheck, inInfoList } from '../app-check.js';

const KEY = 'UIFileSharingEnabled';

export const fileSharing = appCheck({
  id: 'ios-file-sharing',
  title: "App's documents are shared",
  description:
    'Whoever can connect the unlocked device to a computer can read and change its Documents folder.',
  severity: 'low',
  cwe: [552],
  remediation: `Remove ${KEY}, or keep nothing but the user's own documents in that folder.`,
  topics: ['configuration'],
  ios: (app) => (app.sharesFiles ? [{ ...inInfoList(app, KEY), summary: `${KEY} is set.` }] : []),
});
