import { newMarker } from '../../web/pages/marker.js';
import type { Answer, Probe } from '../../web/probing/probe.js';
import type { InsertionPoint } from '../../web/requests/insertion-points.js';

const NAMES_A_DESTINATION = /url|uri|next|redir|return|dest|goto|continue|target|^to$/i;

/** A host that does not exist and is never contacted. */
export function newStranger(): string {
  return `${newMarker()}.invalid`;
}

/** The one request that tells whether an input reaches a redirect or any other header. */
export function answerToStranger(probe: Probe): Promise<Answer> {
  return probe.once('stranger', () => probe.sendWithoutFollowing(`https://${newStranger()}/`));
}

/** Such an input may refuse a stranger's plain URL, and still take another spelling. */
export function seemsADestination({ name, value }: InsertionPoint): boolean {
  return NAMES_A_DESTINATION.test(name) || /^(?:\/|https?:)/.test(value);
}
