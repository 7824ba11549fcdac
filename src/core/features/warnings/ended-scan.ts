import type { Plan } from '../../scanner/engine/plan.js';

export interface EndedScan {
  id: string;
  projectId: string;
  /** A scan that is resumed after a later one must not overrule it. */
  startedAt: string;
  plan: Plan;
  /** The `--asset` name that stands for a host in this scan. */
  assetOn(host: string): string | null;
}
