import type { Store } from '../../platform/store/store.js';
import type { Plan } from '../../scanner/engine/plan.js';
import type { ProjectRules } from '../../shared/contracts/project.js';
import { DEFAULT_LABEL } from '../../shared/contracts/worker.js';
import { ParapetError } from '../../shared/support/errors.js';
import type { Requester } from './requester.js';

/** The queue of scans of the practice site, which is on the server's own loopback. No label can be spelled like this. */
export const SERVER_QUEUE = '_server';

/** A project's queue is named after the label of the workers that may run its scans. */
export function queueNameOf({ worker }: ProjectRules): string {
  return worker ?? DEFAULT_LABEL;
}

/** From another network, the project's addresses could be other machines, whose responses would close its findings. */
export function assertRunsInItsNetwork(
  { engine }: Store,
  { rules, project, isPractice }: Plan,
  { isQueued }: Requester,
): void {
  if (isPractice || queueNameOf(rules) === DEFAULT_LABEL || (isQueued && engine === 'postgres')) return;
  throw new ParapetError(
    `Project "${project.name}" is scanned by the workers labelled ${rules.worker}. Start its scans through a server on PostgreSQL, ` +
      `or take the label off with "parapet projects set --worker ${DEFAULT_LABEL}".`,
  );
}
