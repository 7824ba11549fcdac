import type { TlsCheck } from '../tls-check.js';
import { certificateExpired } from './certificate-expired.js';
import { certificateExpiring } from './certificate-expiring.js';
import { certificateNameMismatch } from './certificate-name-mismatch.js';
import { certificateNotYetValid } from './certificate-not-yet-valid.js';
import { certificateSelfSigned } from './certificate-self-signed.js';
import { certificateUntrusted } from './certificate-untrusted.js';
import { certificateWeakKey } from './certificate-weak-key.js';
import { certificateWeakSignature } from './certificate-weak-signature.js';
import { noForwardSecrecy } from './no-forward-secrecy.js';
import { obsoleteProtocol } from './obsolete-protocol.js';
import { weakCipher } from './weak-cipher.js';
import { weakDhGroup } from './weak-dh-group.js';

export const TLS_CHECKS: readonly TlsCheck[] = [
  certificateExpired,
  certificateNotYetValid,
  certificateExpiring,
  certificateNameMismatch,
  certificateSelfSigned,
  certificateUntrusted,
  certificateWeakKey,
  certificateWeakSignature,
  obsoleteProtocol,
  weakCipher,
  noForwardSecrecy,
  weakDhGroup,
];

export { starttlsMissing } from './starttls-missing.js';
