import type { Fix } from '../../fixes/fix.js';
import { APPLICATION_FIXES } from './application.js';
import { DOMAIN_FIXES } from './domains.js';
import { EXPOSURE_FIXES } from './exposures.js';
import { HEADER_FIXES } from './headers.js';
import { INJECTION_FIXES } from './injection.js';
import { SERVER_FIXES } from './server.js';
import { TLS_FIXES } from './tls.js';

const FIXES = [
  INJECTION_FIXES,
  APPLICATION_FIXES,
  HEADER_FIXES,
  SERVER_FIXES,
  TLS_FIXES,
  DOMAIN_FIXES,
  EXPOSURE_FIXES,
].flat();

export const FIX_OF_CHECK: ReadonlyMap<string, Fix> = new Map(
  FIXES.flatMap((fix) => fix.checks.map((check) => [check, fix] as const)),
);
