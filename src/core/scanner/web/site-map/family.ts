import type { Cluster } from './clusters.js';

/** Each further cluster in a family asks for this many more samples. */
const SAMPLES_PER_FURTHER_CLUSTER = 2.5;

/** `unclear`: it depends on responses that are still to come. */
export type Need = 'needed' | 'unclear' | 'redundant';

/** The visited URLs that differ in one part: a path segment, or the value of a parameter. */
export class Family {
  /** By that part. Null while the response is awaited. */
  private readonly members = new Map<string, Cluster | null>();
  private readonly counts = new Map<Cluster, number>();
  private answered = 0;
  private rich = 0;

  get size(): number {
    return this.members.size;
  }

  get isPoor(): boolean {
    return this.answered > 0 && !this.isRich;
  }

  /** Most members have enough structure to be compared. */
  get isRich(): boolean {
    return this.rich > 0 && this.rich * 2 >= this.answered;
  }

  /** Most members gave a page of their own, so the part chooses the page. */
  get isRouting(): boolean {
    return this.counts.size >= 3 && this.counts.size > this.answered / 2;
  }

  get commonest(): Cluster | undefined {
    return [...this.counts].sort((a, b) => b[1] - a[1])[0]?.[0];
  }

  has(member: string): boolean {
    return this.members.has(member);
  }

  /** Says whether the member is new. Only a member's first visit counts. */
  expect(member: string): boolean {
    if (this.members.has(member)) return false;
    this.members.set(member, null);
    return true;
  }

  /** @param cluster Undefined if no response came. */
  settle(member: string, cluster: Cluster | undefined): void {
    if (!cluster) {
      this.members.delete(member);
      return;
    }
    this.members.set(member, cluster);
    this.counts.set(cluster, (this.counts.get(cluster) ?? 0) + 1);
    this.answered++;
    this.rich += Number(cluster.isRich);
  }

  /** Whether one more member is needed, if `samples` of one cluster would be enough. */
  need(samples: number): Need {
    const enough = samples + SAMPLES_PER_FURTHER_CLUSTER * Math.max(0, this.counts.size - 1);
    if (this.answered >= enough) return 'redundant';
    return this.members.size >= enough ? 'unclear' : 'needed';
  }
}

export function anyNeeded(needs: readonly Need[]): Need {
  return needs.includes('needed') ? 'needed' : needs.includes('unclear') ? 'unclear' : 'redundant';
}

export function allNeeded(needs: readonly Need[]): Need {
  return needs.includes('redundant') ? 'redundant' : needs.includes('unclear') ? 'unclear' : 'needed';
}
