import type { Check } from '../../../engine/check.js';
import type { App } from '../../../mobile/profile.js';
import { backup } from './backup.js';
import { brokenLinks } from './broken-links.js';
import { cleartextTraffic } from './cleartext-traffic.js';
import { debugCertificate } from './debug-certificate.js';
import { debuggable } from './debuggable.js';
import { developmentAppLinked } from './development-app-linked.js';
import { embeddedCredential } from './embedded-credential.js';
import { exportedComponent } from './exported-component.js';
import { fileSharing } from './file-sharing.js';
import { linkedApps } from './linked-apps.js';
import { sensitivePermissions } from './sensitive-permissions.js';
import { transportException } from './transport-exception.js';
import { urlSchemes } from './url-schemes.js';
import { userAuthorities } from './user-authorities.js';

export const SETTINGS_CHECKS: readonly Check<App>[] = [
  debuggable,
  debugCertificate,
  backup,
  cleartextTraffic,
  userAuthorities,
  exportedComponent,
  sensitivePermissions,
  transportException,
  fileSharing,
  urlSchemes,
];

export const CONTENT_CHECKS: readonly Check<App>[] = [embeddedCredential];

export const LINK_CHECKS = [brokenLinks, developmentAppLinked, linkedApps];
