import { appCheck, inManifest, unzipped } from '../app-check.js';

export const debuggable = appCheck({
  id: 'app-debuggable',
  title: 'App can be debugged',
  description:
    'Whoever can connect the device to a computer can attach a debugger, read the private data of the app ' +
    'and run code as it.',
  severity: 'high',
  cwe: [489],
  remediation:
    'Ship the release build. On Android, remove android:debuggable from the manifest; on iOS, sign with a ' +
    'distribution profile.',
  topics: ['configuration'],
  android: (app) =>
    app.isDebuggable ? [{ ...inManifest(app, 'debuggable'), summary: 'android:debuggable is true.' }] : [],
  ios(app) {
    const part = 'embedded.mobileprovision';
    const command = `${unzipped(app, `${app.folder}/${part}`)} | grep -a -A1 get-task-allow`;
    const summary = 'it is signed with a development profile, which grants get-task-allow.';
    return app.isDebuggable ? [{ part, command, summary, severity: 'medium' }] : [];
  },
});
