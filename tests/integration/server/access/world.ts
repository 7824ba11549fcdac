import type { CallName } from '../../../../src/index.js';
import type { installation, Member } from '../../../support/server.js';

/**
 * What a call does with what is Alice's.
 * `own`: nothing, as it is about the caller. `read`: sees or triages. `change`: alters. `scan`: alters, and needs a tier.
 */
export type Use = 'own' | 'read' | 'change' | 'scan' | 'rules';

/** For each call, its use and an input that would succeed. */
export type Calls = Partial<Record<CallName, [Use, (caller?: Member) => object | Promise<object>]>>;

/** Alice's project, whose name is a secret, after a scan of the lab. */
export interface World extends Awaited<ReturnType<typeof installation>> {
  url: string;
  alice: Member;
  project: string;
  scanId: string;
  findingId: string;
  lab: { origin: string; endpoint: string };
  secret: string;
}
