import { addressesIn } from '../../platform/net/address.js';
import { parseTarget } from '../../platform/net/target.js';
import { keyOf } from '../../platform/store/sql.js';
import type { Plan } from './plan.js';
import type { Task } from './step.js';

/** One share of a scan that is split by host. Every part works out the same owner for every unit. */
export class Part {
  private readonly positions: Map<string, number>;

  constructor(
    private readonly plan: Plan,
    readonly index: number,
    readonly count: number,
  ) {
    this.positions = new Map([...sitesOf(plan)].map((site, position) => [site, position]));
  }

  /** Units that count towards one quota stay in one part, so that the quota holds. */
  ownerOf<Input>(task: Task<Input>, input: Input): number {
    const quota = task.quotas?.(input, this.plan).find(({ countedAt }) => countedAt !== undefined);
    return this.ownerOfHost(quota?.countedAt ?? task.describe(input, this.plan).host);
  }

  hasHost(host: string): boolean {
    return this.ownerOfHost(host) === this.index;
  }

  /** Targets are assigned round-robin, and discovered hosts by hash. Work without a host goes to the first part. */
  private ownerOfHost(host: string): number {
    if (host === '') return 0;
    const site = withoutWww(host);
    return (this.positions.get(site) ?? Buffer.from(keyOf(site), 'base64url').readUInt32BE()) % this.count;
  }
}

/** The hosts of the targets. A name and its `www.` are one, since a redirect from one to the other stays in scope. */
export function sitesOf({ targets }: Plan): Set<string> {
  return new Set(
    targets
      .map(parseTarget)
      .flatMap((target) =>
        target.kind === 'range' ? [...addressesIn(target.range)] : [withoutWww(target.host)],
      ),
  );
}

function withoutWww(host: string): string {
  return host.replace(/^(?:www\.)+/, '');
}
