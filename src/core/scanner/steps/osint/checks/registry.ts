import { caaMissing } from './caa-missing.js';
import { dkimWeakKey } from './dkim-weak-key.js';
import { dmarcInvalid } from './dmarc-invalid.js';
import { dmarcMissing } from './dmarc-missing.js';
import { dmarcNotEnforced } from './dmarc-not-enforced.js';
import { dnssecBroken } from './dnssec-broken.js';
import { dnssecMissing } from './dnssec-missing.js';
import { dnssecWeakAlgorithm } from './dnssec-weak-algorithm.js';
import { domainExpiring } from './domain-expiring.js';
import { domainTransferUnlocked } from './domain-transfer-unlocked.js';
import { mtaStsBroken } from './mta-sts-broken.js';
import { mtaStsMissing } from './mta-sts-missing.js';
import { mtaStsNotEnforced } from './mta-sts-not-enforced.js';
import { securityTxtInvalid } from './security-txt-invalid.js';
import { securityTxtMissing } from './security-txt-missing.js';
import { spfAllowsAnyone } from './spf-allows-anyone.js';
import { spfInvalid } from './spf-invalid.js';
import { spfMissing } from './spf-missing.js';
import { spfNeutral } from './spf-neutral.js';
import { spfTooManyLookups } from './spf-too-many-lookups.js';

export const MAIL_CHECKS = [
  spfMissing,
  spfInvalid,
  spfTooManyLookups,
  spfAllowsAnyone,
  spfNeutral,
  dmarcMissing,
  dmarcInvalid,
  dmarcNotEnforced,
  dkimWeakKey,
  mtaStsMissing,
];
export const POLICY_CHECKS = [mtaStsBroken, mtaStsNotEnforced];
export const ZONE_CHECKS = [caaMissing, dnssecMissing, dnssecBroken, dnssecWeakAlgorithm];
export const REGISTRATION_CHECKS = [domainExpiring, domainTransferUnlocked];
export const SECURITY_TXT_CHECKS = [securityTxtMissing, securityTxtInvalid];
