import type { TicketRow } from '../../../platform/store/outbox-tables.js';
import type { DestinationClient } from './client.js';

/** A part of a ticket's text. Each tracker writes it so that none of it is read as markup. */
export type Block = { kind: 'heading' | 'prose' | 'code' | 'link'; text: string };

export interface TrackedIssue {
  /** What the tracker's API calls it: `17`, or `SEC-17`. */
  key: string;
  url: string;
}

export interface IssueState extends TrackedIssue {
  isClosed: boolean;
  text: string;
}

/** One kind of issue tracker. Each call throws a `ParapetError` when it fails. */
export interface Tracker {
  /** Throws unless tickets can be made there, and stay private. */
  check(client: DestinationClient): Promise<void>;
  create(client: DestinationClient, title: string, blocks: readonly Block[]): Promise<TrackedIssue>;
  changedSince(client: DestinationClient, since: Date): AsyncIterable<IssueState[]>;
  issue(client: DestinationClient, key: string): Promise<IssueState>;
  comment(client: DestinationClient, key: string, blocks: readonly Block[]): Promise<void>;
  /** False if its workflow has no way back. */
  reopen(client: DestinationClient, key: string): Promise<boolean>;
}

/** A tracker that never comes to an end of its pages is at fault. */
export const MAX_PAGES = 500;

/** Stands in the ticket's text, by which it is found if the response to its creation is lost. */
export function markOf({ id }: Pick<TicketRow, 'id'>): string {
  return `Parapet ticket ${id}`;
}

/** A tracker's settings may have come to name another repository, with the same numbers. A renamed one keeps the text. */
export function isIssueOf(ticket: TicketRow, { url, text }: IssueState): boolean {
  return url === ticket.url || text.includes(markOf(ticket));
}
