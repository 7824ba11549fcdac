import { classifyAddress } from '../net/address.js';
import { type Destination, formatEndpoint } from '../net/host.js';
import { type Reach, WHO_EXTENDS_REACH } from '../net/reach.js';
import { parseScopeRule, RuleSet } from '../net/rules.js';
import { denyForbiddenAddress } from '../net/scope.js';

export interface ExternalPolicy {
  /** The link-local and metadata addresses that an admin has allowed. */
  allowRestricted: readonly string[];
  /** Public addresses are not contacted. */
  isOffline: boolean;
  /** The server's allow-list, for an address that a non-admin entered. */
  allowList?: Reach;
}

export function denyOutOfReach(
  destination: Destination,
  address: string,
  { allowList }: ExternalPolicy,
): string | undefined {
  if (!allowList || allowList.allows(destination, address)) return undefined;
  return `This server's allow-list does not cover ${formatEndpoint(destination)}. ${WHO_EXTENDS_REACH}`;
}

/** Why a service may not be contacted at this address, if it may not. */
export function denyExternalAddress(
  address: string,
  { allowRestricted, isOffline }: ExternalPolicy,
  exposesCredentials: boolean,
): string | undefined {
  if (classifyAddress(address) !== 'public') {
    return denyForbiddenAddress(address, new RuleSet(allowRestricted.map(parseScopeRule)))?.reason;
  }
  if (isOffline) return `${address} is a public address, which --offline rules out`;
  if (exposesCredentials) return `${address} is a public address, so credentials go there over HTTPS only`;
  return undefined;
}
