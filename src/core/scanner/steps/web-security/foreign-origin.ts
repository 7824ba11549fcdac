import { isRedirect } from '../../../platform/net/http-message.js';
import { MARKER_PREFIX, newMarker } from '../../web/pages/marker.js';
import type { Probe, ProbeResponse } from '../../web/probing/probe.js';
import type { InsertionPoint } from '../../web/requests/insertion-points.js';

const NAMES_A_DESTINATION = /url|uri|next|redir|return|dest|goto|continue|target|^to$/i;

const LEADS_AWAY = new RegExp(`(?:refresh|location)[^<>;]{0,200}(?:;[^<>]{0,200})?${MARKER_PREFIX}`, 'i');

/** A host that does not exist and is never contacted. */
export function newForeignHost(): string {
  return `${newMarker()}.invalid`;
}

/** The one request that tells whether an input reaches a redirect or any other header. */
export function sendForeignUrl(probe: Probe): Promise<ProbeResponse> {
  return probe.once('foreign URL', () => probe.sendWithoutFollowing(`https://${newForeignHost()}/`));
}

/** Such an input may refuse the plain URL of a foreign origin, and still take another spelling. */
export function seemsADestination({ name, value }: InsertionPoint): boolean {
  return NAMES_A_DESTINATION.test(name) || /^(?:\/|https?:)/.test(value);
}

/** A made-up value neither redirects nor reaches a header or a script's address, so a URL would not either. */
export async function staysOnPage(input: InsertionPoint, probe: Probe): Promise<boolean> {
  if (!probe.takesShortcuts || probe.isBatched || seemsADestination(input)) return false;
  return [await probe.baseline(), await probe.sendMarker()].every(
    ({ response, text }) =>
      !response.isLanding &&
      !isRedirect(response) &&
      !JSON.stringify(response.headers).includes(MARKER_PREFIX) &&
      !LEADS_AWAY.test(text),
  );
}
