import * as z from 'zod';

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
