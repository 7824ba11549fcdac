import type { Expression, SqlBool } from 'kysely';
import type { Database } from '../../platform/store/sql.js';
import type { Plan } from '../../scanner/engine/plan.js';
import type { EventType } from '../../shared/contracts/destinations.js';

/** One entry of a finding's history, as far as listeners are told of it. */
export interface FindingUpdate {
  at: string;
  actor: string;
  value: string | null;
  note: string | null;
}

/** Where something was seen. The scan is null for a person. */
export interface SightingOrigin {
  projectId: string;
  scanId: string | null;
}

/** How features follow results. Each listener runs in the transaction of the change, and rolls it back by throwing. */
export interface ResultListeners {
  hostsSeen(trx: Database, origin: SightingOrigin, hosts: readonly (string | null)[]): Promise<void>;
  /** A scan or import has begun or ceased to count for its project. */
  scanRecounted(trx: Database, scanId: string): Promise<void>;
  scanEnded(trx: Database, scanId: string, plan: Plan): Promise<void>;
  /** Whether its own process ended it or another did. */
  scanFailed(trx: Database, scanId: string, reason: string | null): Promise<void>;
  /** Findings that an import or a preview stored earlier are about to enter the inventory. */
  findingsEntering(
    trx: Database,
    findings: Expression<SqlBool>,
    seen: SightingOrigin & { at: string; source: string },
  ): Promise<void>;
  historyAdded(
    trx: Database,
    findings: Expression<SqlBool>,
    type: EventType,
    entry: FindingUpdate & { id: string },
  ): Promise<void>;
  /** After an import, a triage or a finding entered by hand. */
  findingsChanged(trx: Database, projectId: string): Promise<void>;
}

let listeners: ResultListeners | undefined;

export function setResultListeners(all: ResultListeners): void {
  listeners = all;
}

export function resultListeners(): ResultListeners {
  if (!listeners) throw new Error('Results can be written only to a store that openStore has opened');
  return listeners;
}
