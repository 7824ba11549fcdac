import type { SourceId } from '../../../../platform/external/source-list.js';
import type { SourceClient } from '../../../../platform/external/sources.js';

export interface Capture {
  url: string;
  /** As `20240131235959`. */
  timestamp?: string;
}

/** As the source gave it, unchecked. */
export interface SourcePage {
  names?: string[];
  captures?: Capture[];
  /** Why the source has more than is read. */
  bound?: string;
}

export interface ReconSource {
  id: SourceId;
  holds: 'certificates' | 'captures';
  /** Throws an `ExternalError` when a page cannot be had or read. */
  read(domain: string, client: SourceClient, signal: AbortSignal): AsyncGenerator<SourcePage>;
}

export function onlyFirstPages(count: number): string {
  return `Only the first ${count} pages are read`;
}
