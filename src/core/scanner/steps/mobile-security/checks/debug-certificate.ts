import { appCheck, fileOf } from '../app-check.js';

export const debugCertificate = appCheck({
  id: 'android-debug-certificate',
  title: 'App is signed with a debug key',
  description:
    "The SDK keeps its debug key under a password that everyone knows. Whoever copies it can sign an update that inherits the app's data.",
  severity: 'medium',
  cwe: [321],
  remediation: 'Sign what you distribute with a release key of your own, or with Play App Signing.',
  topics: ['configuration'],
  android(app) {
    const command = `apksigner verify --print-certs ${fileOf(app)}`;
    const summary = 'its certificate is issued to CN=Android Debug.';
    return app.hasDebugCertificate ? [{ part: 'signature', command, summary }] : [];
  },
});
