import type { DestinationClient } from './client.js';

/** A part of a ticket's text. Each tracker writes it so that none of it is read as markup. */
export type Block = { kind: 'heading' | 'prose' | 'code' | 'link'; text: string };

export interface TrackedIssue {
  /** What the tracker's API calls it: `17`, or `SEC-17`. */
  key: string;
  url: string;
}

export interface ChangedIssue extends TrackedIssue {
  isClosed: boolean;
  text: string;
}

/** One kind of issue tracker. Each call throws a `ParapetError` when it fails. */
export interface Tracker {
  /** Throws unless tickets can be made there, and stay private. */
  check(client: DestinationClient): Promise<void>;
  create(client: DestinationClient, title: string, blocks: readonly Block[]): Promise<TrackedIssue>;
  changedSince(client: DestinationClient, since: Date): AsyncIterable<ChangedIssue[]>;
  isClosed(client: DestinationClient, key: string): Promise<boolean>;
  comment(client: DestinationClient, key: string, blocks: readonly Block[]): Promise<void>;
  /** False if its workflow has no way back. */
  reopen(client: DestinationClient, key: string): Promise<boolean>;
}

/** A tracker that never comes to an end of its pages is at fault. */
export const MAX_PAGES = 500;
