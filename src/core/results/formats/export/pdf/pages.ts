/** A4, in points. */
export const PAGE = { width: 595.28, height: 841.89, left: 52, top: 56, bottom: 780 } as const;
export const BODY_WIDTH = PAGE.width - 2 * PAGE.left;

/** A band across the page that is never split. */
export interface Strip {
  height: number;
  /** Without it, the strip is space, which the top of a page does not need. */
  paint?(top: number): void;
  keepsWithNext?: boolean;
  startsPage?: boolean;
  /** Repeated above it when it opens a page. */
  header?: Strip[];
  /** The name that links and the contents know it by. */
  anchor?: string;
}

export type PdfPage = { strip: Strip; top: number }[];

/** A longer chain of strips is broken wherever the page ends, which leaves no page mostly blank. */
const MAX_KEPT_HEIGHT = (PAGE.bottom - PAGE.top) * 0.7;

export function space(height: number): Strip {
  return { height };
}

export function* pagesOf(strips: Iterable<Strip>): Generator<PdfPage> {
  let page: PdfPage = [];
  let top: number = PAGE.top;
  const place = (strip: Strip): void => {
    page.push({ strip, top });
    top += strip.height;
  };

  for (const chain of chainsOf(strips)) {
    const height = chain.reduce((sum, strip) => sum + strip.height, 0);
    for (const [index, strip] of chain.entries()) {
      const needed = index === 0 && height <= MAX_KEPT_HEIGHT ? height : strip.height;
      if (page.length > 0 && (strip.startsPage || top + needed > PAGE.bottom)) {
        yield page;
        [page, top] = [[], PAGE.top];
      }
      if (page.length === 0 && !strip.paint) continue;
      if (page.length === 0) strip.header?.forEach(place);
      place(strip);
    }
  }
  if (page.length > 0) yield page;
}

function* chainsOf(strips: Iterable<Strip>): Generator<Strip[]> {
  let chain: Strip[] = [];
  for (const strip of strips) {
    // A heading stays with what follows it, also across blank space.
    const isHeld = strip.keepsWithNext || (!strip.paint && chain.length > 0);
    chain.push(strip);
    if (isHeld) continue;
    yield chain;
    chain = [];
  }
  yield chain;
}
