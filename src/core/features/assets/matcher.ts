import { isAddress } from '../../platform/net/address.js';
import type { IdentityRow } from '../../platform/store/asset-tables.js';
import type { Database } from '../../platform/store/sql.js';
import { upsertAll } from '../../platform/store/upsert.js';
import { identityOfLabel } from '../../results/findings/assets.js';
import type { AssetSource } from '../../shared/contracts/asset.js';
import { OWN_SOURCE } from '../../shared/contracts/finding.js';
import { type HostReference, keyOfName } from './identity.js';
import { mergeRows, releaseAddress } from './merge.js';
import { type Neighbourhood, neighbourhoodOf } from './neighbourhood.js';
import { type AssetEdit, addChanges, isKept, newAsset, type StoredAsset, saveAssets } from './rows.js';
import { type AssetSite, nameOfSite, siteOfTarget } from './site.js';

/**
 * Matches host references to assets, in memory, a batch at a time. A host name is one asset, and so is an `--asset`
 * name. An address belongs to a named asset only while no other name is known at that address.
 */
export class AssetMatcher {
  private readonly assets: Map<string, StoredAsset>;
  private readonly identities: Map<string, IdentityRow>;
  private readonly stored: Map<string, string>;
  private readonly claimed = new Set<string>();
  private readonly released: IdentityRow[] = [];
  private readonly merged: { from: string; into: string }[] = [];
  private readonly changes: AssetEdit[] = [];
  private readonly sites = new Map<string | null, AssetSite | undefined>();

  private constructor(
    private readonly projectId: string,
    private readonly references: readonly HostReference[],
    { assets, identities }: Neighbourhood,
  ) {
    this.assets = new Map(assets.map((asset) => [asset.id, asset]));
    this.stored = new Map(assets.map((asset) => [asset.id, JSON.stringify(asset)]));
    this.identities = new Map(identities.map((row) => [row.identity, row]));
  }

  /** Call it under `lockProject`. */
  static async open(
    trx: Database,
    projectId: string,
    references: readonly HostReference[],
  ): Promise<AssetMatcher> {
    return new AssetMatcher(projectId, references, await neighbourhoodOf(trx, projectId, references));
  }

  find({ host, address, label, target }: HostReference): StoredAsset | undefined {
    if (label) return this.findLabelled(host, label, siteOfTarget(target));
    const holder = this.holderOf(host);
    if (holder || !address || isAddress(host)) return holder ?? this.labelledAt(host);

    const names = this.namedAt(address);
    const [twin, another] = names.filter(
      (other) => isShortFor(other.host, host) || isShortFor(host, other.host),
    );
    if (twin && !another) return twin;
    const unnamed = this.holderOf(address);
    const isFree = unnamed && isUnnamed(unnamed) && names.length === 0 && !this.hasRival(host, address);
    return this.labelledAt(host) ?? (isFree ? unnamed : undefined);
  }

  /** Finds or creates the asset, and records what the reference adds to it. The caller may change it until `save`. */
  place(
    reference: HostReference,
    source: AssetSource,
    asset = this.find(reference) ?? this.create(reference, source),
  ): StoredAsset {
    const { host, address, label } = reference;
    if (label) {
      if (asset.label === null && asset.name === asset.host) asset.name = label;
      Object.assign(asset, { label, host });
      this.claim(identityOfLabel(label), asset);
    } else if (!this.identities.has(host)) {
      if (!isAddress(host) && (isUnnamed(asset) || isShortFor(asset.host, host))) this.rename(asset, host);
      this.claim(host, asset);
    }
    const ip = isAddress(asset.host) ? asset.host : isAddress(host) ? null : address;
    if (ip) this.move(asset, ip);
    return asset;
  }

  /** Adds another asset on a host. An asset for the whole host takes over whatever belongs to none of its sites. */
  placeBeside(
    holder: StoredAsset,
    reference: HostReference,
    site: AssetSite | undefined,
    source: AssetSource,
  ): StoredAsset {
    const asset = this.create(reference, source);
    const held = this.siteOf(holder);
    if (held && holder.name === holder.host) holder.name = nameOfSite(held);
    if (site) asset.name = nameOfSite(site);
    else this.handOver(holder, asset);
    this.move(asset, asset.ip ?? reference.address ?? holder.ip);
    return asset;
  }

  /** Gives the host names and addresses of one asset to another. */
  handOver(from: StoredAsset, to: StoredAsset): void {
    for (const { identity, asset_id, is_inferred } of [...this.identities.values()])
      if (asset_id === from.id && !identity.startsWith('@')) this.claim(identity, to, is_inferred);
  }

  siteOf({ target }: StoredAsset): AssetSite | undefined {
    if (!this.sites.has(target)) this.sites.set(target, siteOfTarget(target));
    return this.sites.get(target);
  }

  /** The assets whose target is a part of this host. */
  sitesOn(host: string): StoredAsset[] {
    return [...this.assets.values()].filter((asset) => this.siteOf(asset)?.host === host);
  }

  holderOf(identity: string): StoredAsset | undefined {
    return this.assets.get(this.identities.get(identity)?.asset_id ?? '');
  }

  byId(id: string): StoredAsset | undefined {
    return this.assets.get(id);
  }

  ids(): string[] {
    return [...this.assets.keys()];
  }

  /** Changes an asset's host at a user's request. It keeps its old name as an identity, and that name's findings. */
  rehost(asset: StoredAsset, host: string): void {
    if (host === asset.host || (host === asset.ip && !isAddress(asset.host))) return;
    if (asset.name === asset.host) asset.name = host;
    asset.host = host;
    if (!this.identities.has(host) || this.holderOf(host) === asset) this.claim(host, asset);
    if (isAddress(host)) this.move(asset, host);
  }

  isNew({ id }: StoredAsset): boolean {
    return !this.stored.has(id);
  }

  /** The current id of an asset that may have been merged into another. */
  survivorOf(id: string): string {
    return this.merged.reduce((current, { from, into }) => (from === current ? into : current), id);
  }

  /** Gives an asset another address, or none. */
  move(asset: StoredAsset, ip: string | null): void {
    if (asset.ip !== ip && asset.ip !== null) this.release(asset.ip, asset);
    asset.ip = ip;
    if (ip === null || !this.isNamed(asset)) return;

    const holder = this.holderOf(ip);
    if (this.namedAt(ip).length > 1 || this.hasRival(asset.host, ip)) {
      if (holder && this.namedAt(ip).length > 1) this.release(ip, holder);
    } else if (!holder) this.claim(ip, asset, 1);
    else if (isUnnamed(holder) && !isKept(holder)) this.merge(holder, asset);
  }

  async save(trx: Database): Promise<void> {
    const { stored } = this;
    const assets = [...this.assets.values()];
    await saveAssets(
      trx,
      assets.filter((asset) => stored.get(asset.id) !== JSON.stringify(asset)),
    );
    for (const row of this.released) await releaseAddress(trx, row);
    const claims = [...this.claimed].flatMap((identity) => this.identities.get(identity) ?? []);
    await upsertAll(trx, 'asset_identities', claims, ['project_id', 'identity'], ['asset_id', 'is_inferred']);
    for (const { from, into } of this.merged) if (stored.has(from)) await mergeRows(trx, from, into);
    await addChanges(trx, this.changes);
  }

  /** Many applications may share an address or `localhost`, so only a full name joins one to its host. */
  private findLabelled(host: string, label: string, site: AssetSite | undefined): StoredAsset | undefined {
    const namesake = [...this.assets.values()].find(
      (asset) => asset.label === null && asset.is_kept && keyOfName(asset.name) === keyOfName(label),
    );
    const holder = this.holderOf(host);
    const sameSite = this.sitesOn(host).find((asset) => this.siteOf(asset)?.key === site?.key);
    const isOtherSite = holder && site && this.sitesOn(host).length > 0;
    const onHost = isFullName(host) ? (sameSite ?? (isOtherSite ? undefined : holder)) : undefined;
    return this.holderOf(identityOfLabel(label)) ?? namesake ?? (onHost?.label === null ? onHost : undefined);
  }

  private labelledAt(host: string): StoredAsset | undefined {
    if (!isFullName(host)) return undefined;
    const [only, another] = [...this.assets.values()].filter((asset) => asset.label && asset.host === host);
    return another ? undefined : only;
  }

  private isNamed({ id, host }: StoredAsset): boolean {
    return this.identities.get(host)?.asset_id === id && !isAddress(host);
  }

  private namedAt(address: string): StoredAsset[] {
    return [...this.assets.values()].filter((asset) => asset.ip === address && this.isNamed(asset));
  }

  /** Whether this batch has another host name at the address. */
  private hasRival(host: string, address: string): boolean {
    const isOther = (name: string): boolean =>
      name !== host && !isAddress(name) && !isShortFor(name, host) && !isShortFor(host, name);
    return this.references.some(
      (reference) => reference.address === address && !reference.label && isOther(reference.host),
    );
  }

  private create({ host }: HostReference, source: AssetSource): StoredAsset {
    const asset = newAsset(this.projectId, host, source);
    this.assets.set(asset.id, asset);
    return asset;
  }

  private rename(asset: StoredAsset, host: string): void {
    if (isAddress(asset.host) && !isKept(asset)) this.claim(asset.host, asset, 1);
    this.changes.push({ asset_id: asset.id, actor: OWN_SOURCE, field: 'merged', value: host });
    if (asset.name === asset.host) asset.name = host;
    asset.host = host;
  }

  private claim(identity: string, { id }: StoredAsset, isInferred: 0 | 1 = 0): void {
    const row = { project_id: this.projectId, identity, asset_id: id, is_inferred: isInferred };
    this.identities.set(identity, row);
    this.claimed.add(identity);
  }

  private release(address: string, { id }: StoredAsset): void {
    const row = this.identities.get(address);
    if (row?.asset_id !== id || !row.is_inferred) return;
    this.identities.delete(address);
    this.released.push(row);
  }

  private merge(from: StoredAsset, into: StoredAsset): void {
    this.claim(from.host, into, 1);
    this.assets.delete(from.id);
    this.merged.push({ from: from.id, into: into.id });
    if (from.created_at < into.created_at) into.created_at = from.created_at;
    if (!this.isNew(from))
      this.changes.push({ asset_id: into.id, actor: OWN_SOURCE, field: 'merged', value: from.host });
  }
}

function isUnnamed({ host, label }: StoredAsset): boolean {
  return label === null && isAddress(host);
}

function isFullName(host: string): boolean {
  return host.includes('.') && !isAddress(host);
}

/** As `web01` is for `web01.corp.example`. */
function isShortFor(short: string, full: string): boolean {
  return !short.includes('.') && full.startsWith(`${short}.`);
}
