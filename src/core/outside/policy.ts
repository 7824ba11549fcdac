import { classifyAddress } from '../net/address.js';
import { parseScopeRule, RuleSet } from '../net/rules.js';
import { denyForbiddenAddress } from '../net/scope.js';

export interface OutsidePolicy {
  /** The link-local and metadata addresses that an admin has allowed. */
  allowRestricted: readonly string[];
  /** Public addresses are not contacted. */
  isOffline: boolean;
}

/** Why a service may not be contacted at this address, if it may not. */
export function denyOutsideAddress(
  address: string,
  { allowRestricted, isOffline }: OutsidePolicy,
  exposesCredentials: boolean,
): string | undefined {
  if (classifyAddress(address) !== 'public') {
    return denyForbiddenAddress(address, new RuleSet(allowRestricted.map(parseScopeRule)))?.reason;
  }
  if (isOffline) return `${address} is a public address, which --offline rules out`;
  if (exposesCredentials) return `${address} is a public address, so credentials go there over HTTPS only`;
  return undefined;
}
