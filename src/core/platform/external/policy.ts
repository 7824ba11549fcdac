import { classifyAddress } from '../net/address.js';
import { type Destination, formatEndpoint } from '../net/host.js';
import { PRINTER_PORTS } from '../net/printer-ports.js';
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

/** Why a service may not be connected to at this address of its host, if it may not. */
export function denyConnection(
  destination: Destination,
  address: string,
  policy: ExternalPolicy,
  exposesCredentials: boolean,
): string | undefined {
  if (policy.allowList?.allows(destination, address) === false) return outOfReach(destination);
  return denyPrinter(destination) ?? denyExternalAddress(address, policy, exposesCredentials);
}

/** A proxy looks the name up again and picks an address, so none that is known here may be a forbidden one. */
export function denyThroughProxy(
  destination: Destination,
  addresses: readonly string[],
  policy: ExternalPolicy,
): string | undefined {
  if (policy.allowList?.allowsAsWritten(destination) === false) return outOfReach(destination);
  return (
    denyPrinter(destination) ??
    addresses.map((address) => denyExternalAddress(address, policy, false)).find(Boolean)
  );
}

function outOfReach(destination: Destination): string {
  return `This server's allow-list does not cover ${formatEndpoint(destination)}. ${WHO_EXTENDS_REACH}`;
}

function denyPrinter({ port }: Destination): string | undefined {
  if (!PRINTER_PORTS.has(port)) return undefined;
  return `A printer would print what is sent to port ${port}. Have the service listen on another port`;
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
