import { listSome } from '../../../../shared/support/text.js';
import type { AndroidApp } from '../../../mobile/profile.js';
import { appCheck, inManifest, type Sign } from '../app-check.js';
import { domainsWith, usesNetwork } from '../network-rules.js';

const FORBIDDEN_BY_DEFAULT_SINCE = 28;

export const cleartextTraffic = appCheck({
  id: 'android-cleartext-traffic',
  title: 'App allows clear-text traffic',
  description: 'Android lets the app use plain HTTP, which anyone on the same network can read and change.',
  severity: 'medium',
  cwe: [319],
  remediation:
    'Use HTTPS throughout. Set cleartextTrafficPermitted="false" in the network security config, or ' +
    'android:usesCleartextTraffic="false" where there is none.',
  topics: ['encryption'],
  android: (app) => (usesNetwork(app) ? [everywhere(app) ?? forDomains(app) ?? []].flat() : []),
});

/** A network security config overrules the manifest's attribute, even where it says nothing. */
function everywhere(app: AndroidApp): Sign | undefined {
  const { networkConfig: config, targetSdk } = app;
  const setting = config ? config.base.allowsCleartext : app.usesCleartext;
  if (setting === null && targetSdk < FORBIDDEN_BY_DEFAULT_SINCE) {
    const summary = `it targets API level ${targetSdk}, where clear text is allowed unless the app forbids it.`;
    return { ...inManifest(app, 'SdkVersion|Cleartext|networkSecurity'), summary };
  }
  if (!setting) return undefined;
  return config
    ? { ...inManifest(app, '', config.file), summary: 'its base-config permits clear text to every host.' }
    : { ...inManifest(app, 'usesCleartextTraffic'), summary: 'android:usesCleartextTraffic is true.' };
}

function forDomains(app: AndroidApp): Sign | undefined {
  const domains = domainsWith(app, 'allowsCleartext');
  if (domains.length === 0) return undefined;
  const summary = `its network security config permits clear text to ${listSome(domains, 20)}.`;
  return { ...inManifest(app, '', app.networkConfig?.file), summary, severity: 'low' };
}
