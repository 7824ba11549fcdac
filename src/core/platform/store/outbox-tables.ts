import type { Generated, Selectable } from 'kysely';
import type { ProviderId } from '../../shared/catalogue/providers.js';
import type { EventType, SiemEvent } from '../../shared/contracts/destinations.js';
import type { Ticket } from '../../shared/contracts/finding.js';
import type { Json, Sealed, Timestamp } from './columns.js';

/** A SIEM integration, a notification channel or an issue tracker. */
export interface DestinationsTable {
  id: string;
  project_id: string;
  /** The user who last entered its settings, and whose rights it runs with. */
  user_id: string | null;
  provider: ProviderId;
  name: string;
  settings: Json;
  secrets: Sealed;
  /** The URLs that `settings` has redacted, whole. */
  sealed_urls: Sealed | null;
  /** Which secrets there are, so that a listing needs no key. */
  secret_keys: Json;
  event_types: Json;
  /** The index in `SEVERITIES` of the lowest severity that it receives. */
  lowest_rank: number;
  /** Between two pulls from a SIEM, or two digests to a channel. */
  interval_seconds: number;
  is_paused: Generated<0 | 1>;
  /** Set when its user has lost the rights for it. */
  stopped_reason: string | null;
  send_error: string | null;
  /** Consecutive failures, which determine `retry_at`. */
  send_failures: Generated<number>;
  retry_at: Timestamp | null;
  sent_at: Timestamp | null;
  sent: Generated<number>;
  /** Events that were dropped because the outbox was full. */
  dropped: Generated<number>;
  pull_error: string | null;
  pulled_at: Timestamp | null;
  /** The cursor: every alert before this time is stored. */
  pulled_until: Timestamp | null;
  created_at: Timestamp;
}

export interface OutboxTable {
  /** Made of the destination and the event. */
  id: string;
  /** Null for a mail to one person. */
  destination_id: string | null;
  project_id: string | null;
  finding_id: string | null;
  /** What the receiver sees, the same on every attempt. */
  event_id: string;
  type: EventType | 'mail' | 'ticket.open' | 'ticket.verdict';
  rank: number;
  /** A change to a finding, an announcement or a mail. It is emptied once sent. */
  body: Json;
  status: Generated<'waiting' | 'failed' | 'sent'>;
  attempts: Generated<number>;
  error: string | null;
  /** For an item that is no longer waiting, when it was sent or failed. */
  due_at: Timestamp;
  created_at: Timestamp;
}

export type DestinationRow = Selectable<DestinationsTable>;
export type OutboxRow = Selectable<OutboxTable>;

export interface SiemEventRow extends Omit<SiemEvent, 'siem_integration_id' | 'integration' | 'raw_data'> {
  project_id: string;
  destination_id: string;
  raw_data: Json;
}

export interface TicketRow extends Pick<Ticket, 'finding_id' | 'key' | 'url' | 'state' | 'verdict'> {
  id: string;
  project_id: string;
  destination_id: string;
  /** When an attempt to make it began that may have succeeded. */
  tried_at: Timestamp | null;
  /** Its latest retest, and the reason for that one's verdict. */
  scan_id: string | null;
  reason: string | null;
  created_at: Timestamp;
}

export interface OutboxTables {
  tickets: TicketRow;
  destinations: DestinationsTable;
  outbox: OutboxTable;
  siem_events: SiemEventRow;
}
