import { appCheck, inManifest } from '../app-check.js';

export const backup = appCheck({
  id: 'android-backup-allowed',
  title: "App's data can be backed up",
  description:
    'Its private files, with any tokens in them, are copied into backups: to the cloud, to a new device, ' +
    'and before Android 12 over USB.',
  severity: 'low',
  cwe: [530],
  remediation:
    'Set android:allowBackup="false", or leave out what is secret with android:dataExtractionRules and ' +
    'android:fullBackupContent.',
  topics: ['configuration'],
  android(app) {
    // With rules of its own, an app has chosen what is copied.
    if (app.allowsBackup === false || app.hasBackupRules) return [];
    const how = app.allowsBackup ? 'is true' : 'is not set, so it is true';
    const summary = `android:allowBackup ${how}, and no backup rules leave anything out.`;
    return [{ ...inManifest(app, 'E: application|[bB]ackup'), summary }];
  },
});
