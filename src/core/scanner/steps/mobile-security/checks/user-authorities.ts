import { listSome } from '../../../../shared/support/text.js';
import { appCheck, inManifest } from '../app-check.js';
import { domainsWith, usesNetwork } from '../network-rules.js';

const DISTRUSTED_BY_DEFAULT_SINCE = 24;

export const userAuthorities = appCheck({
  id: 'android-user-authorities',
  title: 'App trusts certificate authorities that the user installs',
  description: 'Whoever gets a certificate onto the device can read and change the HTTPS traffic of the app.',
  severity: 'low',
  cwe: [295],
  remediation:
    'Target API level 24 or later, and keep <certificates src="user"/> inside <debug-overrides> in the ' +
    'network security config.',
  topics: ['encryption'],
  android(app) {
    if (!usesNetwork(app)) return [];
    const { networkConfig: config, targetSdk } = app;
    const everywhere = config?.base.trustsUserAuthorities ?? null;
    if (everywhere === null && targetSdk < DISTRUSTED_BY_DEFAULT_SINCE) {
      const summary = `it targets API level ${targetSdk}, where they are trusted by default.`;
      return [{ ...inManifest(app, 'SdkVersion'), summary }];
    }
    const hosts = everywhere ? 'every host' : listSome(domainsWith(app, 'trustsUserAuthorities'), 20);
    const summary = `its network security config trusts them for ${hosts}.`;
    return hosts === '' ? [] : [{ ...inManifest(app, '', config?.file), summary }];
  },
});
