import { cacheablePrivatePage } from './cacheable-private-page.js';
import { clickjacking } from './clickjacking.js';
import { permissiveCors } from './cors.js';
import { headerInjection } from './header-injection.js';
import { hostHeaderInjection } from './host-header.js';
import { openRedirect } from './open-redirect.js';
import { traceMethod, writeMethods } from './risky-methods.js';
import { unverifiedToken } from './unverified-token.js';
import { weakCsp } from './weak-csp.js';
import { weakJwt } from './weak-jwt.js';

export { csrf } from './csrf.js';

export const PAGE_PROBES = [permissiveCors, hostHeaderInjection, cacheablePrivatePage, unverifiedToken];
export const PAGE_CHECKS = [weakCsp, clickjacking];
export const SESSION_CHECKS = [weakJwt];
export const FOLDER_PROBES = [traceMethod, writeMethods];
export const INPUT_CHECKS = [openRedirect, headerInjection];
