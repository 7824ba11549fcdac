import type { Fix } from '../../../fixes/fix.js';

export const SPF_FIX: Fix = { action: 'Publish a sound SPF record' };
export const DMARC_FIX: Fix = { action: 'Enforce a DMARC policy' };
export const MTA_STS_FIX: Fix = { action: 'Require TLS for incoming mail with MTA-STS' };
export const DNSSEC_FIX: Fix = { action: 'Sign the zone with DNSSEC' };
export const SECURITY_TXT_FIX: Fix = { action: 'Publish a current security.txt' };
