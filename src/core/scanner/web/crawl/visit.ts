import * as z from 'zod';
import { storedSignSchema } from '../../../platform/net/writes/link-facts.js';
import type { Candidate } from '../site-map/routes.js';

/** One URL to request, and how the crawl came to it. */
export const visitSchema = z.object({
  url: z.string(),
  /** `start`: a target, or where it redirected to. `guess`: a file that sites often have. */
  role: z.enum(['start', 'found', 'guess']),
  depth: z.int(),
  foundOn: z.string().nullable(),
  /** The URLs that redirected here, in order. */
  redirects: z.array(z.string()),
  listingRoot: z.string().nullable(),
  isSitemap: z.boolean(),
  /** A hash of the markup around its link, or of its form's fields. */
  slot: z.string().optional(),
  /** A form of the page that it was found on sends it, with this sign of an action. */
  form: z.object({ sign: storedSignSchema.nullable() }).optional(),
  /** The page that it was found on names it without linking to it. */
  isMention: z.boolean().optional(),
  /** The page that it was found on takes it as a picture, a font or a sound. */
  isMedia: z.boolean().optional(),
  /** What the page's library adds to the request. */
  headers: z.record(z.string(), z.string()).optional(),
  /** Content discovery found it. */
  isUnlinked: z.boolean().optional(),
  /** It is in a directory listing that content discovery found. */
  isInUnlinkedListing: z.boolean().optional(),
  /** A browser asks for it by itself on the way to a page, or as the page loads. */
  loadsWithPage: z.boolean().optional(),
  /** The site has shown that it is a page, though its address leaves doubt. */
  isPage: z.boolean().optional(),
  /** The page that it was found on was served, so asking for that again shows whether the scan is blocked. */
  canRecheck: z.boolean(),
});
export type Visit = z.infer<typeof visitSchema>;

export function visitOf(url: string, role: Visit['role'], rest: Partial<Visit> = {}): Visit {
  return {
    url,
    role,
    depth: 0,
    foundOn: null,
    redirects: [],
    listingRoot: null,
    isSitemap: false,
    canRecheck: false,
    ...rest,
  };
}

declare module '../../engine/step.js' {
  interface LeadKinds {
    /** A URL that another step has found, for the crawl to request. */
    link: Visit;
  }
}

/** The crawl visits only a sample of the pages that are alike, but never passes over these. */
export function isRequired({ role, isUnlinked, isSitemap }: Visit): boolean {
  return role !== 'found' || isUnlinked === true || isSitemap;
}

export function candidateOf({ url, slot = '', depth, isMention, isMedia, foundOn }: Visit): Candidate {
  return {
    url: new URL(url),
    slot,
    isOnStartPage: depth <= 1 && slot !== '',
    mentionedIn: (isMention && foundOn) || undefined,
    isMedia,
  };
}
