import { shellQuote } from '../../../../shared/support/text.js';
import type { App } from '../../../mobile/profile.js';
import { appCheck, type Sign, unzipped } from '../app-check.js';

/** Netty tries out its TLS library with this key, which protects nothing. */
const PUBLISHED_KEY = /PRIVATE KEY.*\(sha256 eef2c56e\)$/;
const COMPILED = /\.(?:dex|so|dylib)$|\/[^./]+$/;

export const embeddedCredential = appCheck({
  id: 'app-embedded-credential',
  title: 'Credential in an app',
  description: 'The app holds a secret key or a password. Anyone who has the app can read and use it.',
  severity: 'high',
  cwe: [798],
  remediation:
    'Revoke the credential, since earlier builds still hold it, and look through its logs for misuse. Keep ' +
    'the new one on a server, and let the app call an endpoint of yours that uses it.',
  topics: ['secrets', 'exposure'],
  android: signsIn,
  ios: signsIn,
});

function signsIn(app: App): Sign[] {
  return app.credentials
    .filter(({ label }) => !PUBLISHED_KEY.test(label))
    .map(({ name, severity, label, entry }) => ({
      part: entry,
      parameter: `${name}: ${label}`,
      severity,
      // Only trying it would show that it is valid, and libraries carry keys for their self-tests.
      confidence: name === 'Private key' && COMPILED.test(entry) ? 'possible' : 'likely',
      summary: `${name} in ${entry}: ${label}. It was not tried.`,
      // The command counts matches, so that it does not print the secret.
      command: `${unzipped(app, entry)} | grep -a -c -F -e ${shellQuote(label.replace(/["'`=…].*/s, ''))}`,
    }));
}
