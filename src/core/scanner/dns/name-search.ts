import { canonicalAddress } from '../../platform/net/address.js';
import { QUERIES_AT_ONCE } from '../../platform/net/dns-query/channel.js';
import { NetError, refusalOf } from '../../platform/net/errors.js';
import { forEachConcurrently } from '../../shared/support/semaphore.js';
import { listSome, plural, shellQuote } from '../../shared/support/text.js';
import { parentOf } from '../engine/domains.js';
import { runsStep } from '../engine/plan.js';
import type { CoverageNote, Unit } from '../engine/step.js';
import { rootAbove } from './name.js';
import { ipv6AddressesOf, isEmpty, type Presence, presenceOf, UnsettledError } from './presence.js';
import { Wildcards } from './wildcards.js';

const SILENCES_THAT_END_IT = 50;

export interface SearchOptions {
  /** Shown with each name that is found. */
  source: string;
  /** The names are known to have existed, as from a certificate, so they are listed even without an address of their own. */
  isAttested?: boolean;
  /** For a name that exists only because others lie below it. */
  onBranch?(name: string): void;
  onSettled?(index: number): void;
}

/** Looks names up, many at once, and lists those that are real. */
export class NameSearch {
  private readonly unsettled = new Map<number, string>();
  private readonly isSettled: Uint8Array;
  private from = 0;
  private readonly wildcardParents = new Set<string>();
  private silencesInARow = 0;

  constructor(
    private readonly names: readonly string[],
    private readonly options: SearchOptions,
    private readonly unit: Unit,
  ) {
    this.isSettled = new Uint8Array(names.length);
  }

  /** All names before this one have been dealt with. */
  get settledUpTo(): number {
    const first = this.isSettled.indexOf(0, this.from);
    return first < 0 ? this.names.length : first;
  }

  /** Returns a coverage gap if some names got no answer. Throws if the resolver has stopped answering. */
  async run(from = 0): Promise<CoverageNote | undefined> {
    this.from = from;
    await forEachConcurrently(this.remaining(), QUERIES_AT_ONCE, (index) => this.settle(index));
    // Lookups that failed under load are retried once the others are done.
    if (this.unsettled.size <= QUERIES_AT_ONCE)
      await forEachConcurrently([...this.unsettled.keys()], QUERIES_AT_ONCE, (index) => this.settle(index));

    const [reason] = this.unsettled.values();
    if (reason === undefined) return undefined;
    const lost = [...this.unsettled.keys()].sort((a, b) => a - b).map((index) => this.names[index] ?? '');
    return {
      status: lost.length === this.names.length ? 'failed' : 'partial',
      reason: `${plural(lost.length, 'name')} could not be looked up (${listSome(lost, 3)}). ${reason}`,
    };
  }

  private *remaining(): Generator<number> {
    for (let index = this.from; index < this.names.length; index++) yield index;
  }

  private async settle(index: number): Promise<void> {
    const name = this.names[index] ?? '';
    try {
      if (!this.unit.scope.excludesHost(name)) await this.lookUp(name);
      this.isSettled[index] = 1;
      this.unsettled.delete(index);
      this.silencesInARow = 0;
    } catch (error) {
      if (!(error instanceof NetError)) throw error;
      this.unsettled.set(index, error.message);
      if (!(error instanceof UnsettledError) && ++this.silencesInARow >= SILENCES_THAT_END_IT) throw error;
    }
    this.options.onSettled?.(index);
  }

  private async lookUp(name: string): Promise<void> {
    const { dns } = this.unit.gate;
    const presence = await presenceOf(name, dns);
    if (this.options.isAttested) return this.list(name, presence ?? { aliases: [], addresses: [] });
    if (!presence) return;

    const verdict = await Wildcards.of(dns).judge(name, presence);
    if (verdict !== 'real') this.passOver(parentOf(name), presence, verdict === 'untellable');
    else if (isEmpty(presence)) this.options.onBranch?.(name);
    else await this.list(name, presence);
  }

  private passOver(parent: string, presence: Presence, isUntellable: boolean): void {
    if (isEmpty(presence) || this.wildcardParents.has(parent)) return;
    this.wildcardParents.add(parent);
    const reason = isUntellable
      ? 'Wildcard DNS gives changing answers, so real names cannot be told from made-up ones'
      : 'DNS answers for made-up names, so those with the same answer are left out; make one a target to scan it';
    this.unit.cover({ status: 'skipped', place: `Wildcard under ${parent}`, reason });
  }

  private async list(name: string, { aliases, addresses }: Presence): Promise<void> {
    const { unit } = this;
    const hasIpv4 = addresses.some((address) => !address.includes(':'));
    const all = [...addresses, ...(hasIpv4 ? await ipv6AddressesOf(name, unit.gate.dns) : [])];
    const data = { name, addresses: all.map(canonicalAddress), aliases, source: this.options.source };
    unit.observe({ kind: 'subdomain', data });

    if (all.length === 0 || !contactsHosts(unit) || unit.scope.concernsHost(name)) return;
    const allowWith = `--scope ${shellQuote(`*.${rootAbove(name, unit.plan) ?? parentOf(name)}`)}`;
    const denial = { reason: 'Out of scope', allowWith, planned: true };
    unit.observe({ kind: 'refusal', data: refusalOf(name, denial, this.options.source) });
  }
}

/** Whether some step of the scan would go to a host that was found. */
export function contactsHosts({ plan }: Unit): boolean {
  return runsStep(plan, 'port_scan');
}
