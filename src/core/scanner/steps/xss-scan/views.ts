import * as z from 'zod';
import type { Unit } from '../../engine/step.js';
import { MARKER } from '../../web/pages/marker.js';
import { pageOf } from '../../web/pages/page.js';
import type { Probe, ProbeResponse } from '../../web/probing/probe.js';
import { isReadable } from '../../web/probing/sender.js';
import type { InsertionPoint } from '../../web/requests/insertion-points.js';
import { noteLinks } from '../../web/requests/link-signs.js';
import { isRendered, type Show } from './escape.js';

const NEW_LINKS_FOLLOWED = 3;

/** Where a stored value may come to light. */
export const viewSchema = z.object({
  /** Null for the page that submitting it ends on. */
  page: z.string().nullable(),
  /** On the page of a new record, to which that page has gained a link. */
  isBehindLink: z.boolean(),
  /** The page's script writes it, from data in the page or from an API. */
  isDrawn: z.boolean().optional(),
});
export type View = z.infer<typeof viewSchema>;

export function markersIn(probed: ProbeResponse): string[] {
  return isRendered(probed) ? (probed.text.toLowerCase().match(MARKER) ?? []) : [];
}

/** The links of a page that the crawl would follow within its site. */
export function safeLinksOf({ response }: ProbeResponse, unit: Unit): string[] {
  const page = pageOf(response, unit);
  noteLinks(page, unit.gate.links, unit.http.hasIdentity(page.url));
  const safe = page.links.filter(
    ({ url, use, scripted }) =>
      use === 'link' && !scripted && url.origin === response.url.origin && isReadable(url, unit),
  );
  return [...new Set(safe.map(({ url }) => url.href))];
}

/** Where a write redirects, what shows there was stored, so only a read's redirect is followed. */
export function showResponse({ operation: template }: InsertionPoint, probe: Probe): Show {
  return (value) => (template.method === 'GET' ? probe.send(value) : probe.sendWithoutFollowing(value));
}

/** Submits a value and reads the view. The evidence shows the request that stored it, and the page that wrote it out. */
export function showIn({ page, isBehindLink }: View, probe: Probe): Show {
  const knownLinks = new Set<string>();
  const newLinksOf = (probed: ProbeResponse): string[] => {
    const links = safeLinksOf(probed, probe.unit).filter((link) => !knownLinks.has(link));
    for (const link of links) knownLinks.add(link);
    return links;
  };
  const submit = async (value: string): Promise<{ sent: ProbeResponse; shown: ProbeResponse }> => {
    const sent = await (page === null ? probe.send(value) : probe.sendWithoutFollowing(value));
    return { sent, shown: page === null ? sent : await probe.get(page) };
  };
  let isPrepared = !isBehindLink;

  return async (value) => {
    if (!isPrepared) newLinksOf(await (page === null ? probe.baseline() : probe.get(page)));
    isPrepared = true;
    const { sent, shown } = await submit(value);
    const [marker = ''] = value.match(MARKER) ?? [];
    const asProof = ({ response, text }: ProbeResponse): ProbeResponse => ({
      response: { ...response, request: sent.response.request },
      text,
    });

    // What the response itself shows is reflected, and is found as that.
    if (!isBehindLink)
      return asProof(page === null && !sent.response.isLanding ? { ...shown, text: '' } : shown);
    // A link that merely carries the value would lead to a reflection too.
    const records = newLinksOf(shown).filter((link) => !link.includes(marker));
    for (const link of records.slice(0, NEW_LINKS_FOLLOWED)) {
      const record = await probe.get(link);
      if (markersIn(record).includes(marker)) return asProof(record);
    }
    return asProof({ ...shown, text: '' });
  };
}
