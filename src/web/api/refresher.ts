import type { Query, QueryClient } from '@tanstack/react-query';
import type { CallName, Change, Followed, Topic } from '../../core/shared/contracts/index.js';
import { isOutage } from '../support/errors.js';
import { endpointOf } from './endpoints.js';
import { ACCOUNT_CALLS } from './hooks.js';
import { pause } from './read-events.js';

const MIN_REST_MS = 250;
/** A call that is wanted again and again rests for up to this many times as long as it takes. */
const MAX_REST_FACTOR = 4;

/** Makes again the calls on screen that depend on a change. However many changes come, a call runs once at a time. */
export class Refresher {
  private readonly running = new Set<Query>();
  private readonly due = new Set<Query>();

  constructor(private readonly client: QueryClient) {}

  async apply(changes: readonly Change[]): Promise<void> {
    const isAccess = changes.some(({ topic }) => topic === 'access');
    const isAccount = changes.some(({ topic }) => topic === 'account');
    // These go first, so that a screen which is no longer the user's is gone before it asks for anything.
    const first = ACCOUNT_CALLS.slice(0, isAccess ? undefined : Number(isAccount));
    for (const name of first) {
      await this.client.invalidateQueries({ queryKey: [name] });
      await pause(0);
    }
    if (isAccess) this.client.removeQueries({ predicate: (query) => query.getObserversCount() === 0 });
    this.refresh(
      (query) =>
        !first.includes(query.queryKey[0] as CallName) &&
        (isAccess ||
          isOutage(query.state.error) ||
          changes.some(({ topic, project_id }) => follows(query, topic) && concerns(query, project_id))),
    );
  }

  tick(): void {
    this.refresh((query) => follows(query, 'time'));
  }

  /** A call that is not on screen is made again when it next is. */
  private refresh(predicate: (query: Query) => boolean): void {
    for (const query of this.client.getQueryCache().findAll({ type: 'active', predicate })) {
      this.due.add(query);
      if (!this.running.has(query)) void this.run(query);
    }
  }

  private async run(query: Query): Promise<void> {
    const refetch = (): Promise<void> =>
      this.client.refetchQueries(
        { type: 'active', predicate: (each) => each === query },
        { cancelRefetch: false },
      );
    this.running.add(query);
    for (let round = 1; this.due.has(query); round++) {
      // A response on its way may be from before the change.
      if (query.state.fetchStatus === 'fetching') await refetch();
      this.due.delete(query);
      const startedAt = performance.now();
      await refetch();
      await pause(Math.min(round, MAX_REST_FACTOR) * Math.max(MIN_REST_MS, performance.now() - startedAt));
    }
    this.running.delete(query);
  }
}

function follows({ queryKey: [name], meta }: Query, topic: Topic | Followed): boolean {
  return [endpointOf(name as CallName)?.follows, meta?.alsoFollows].flat().includes(topic);
}

/** A call that names no project, such as one for a finding, may show any. */
function concerns({ queryKey: [, input] }: Query, projectId: string | null): boolean {
  const named = [(input as { project?: string | string[] } | undefined)?.project ?? []].flat();
  return projectId === null || named.length === 0 || named.includes(projectId);
}
