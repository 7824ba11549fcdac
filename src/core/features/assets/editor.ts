import type { Actor } from '../../access/accounts/actor.js';
import { isAddress } from '../../platform/net/address.js';
import { formatTarget, parseTarget } from '../../platform/net/target.js';
import { type Database, inChunks } from '../../platform/store/sql.js';
import type { Vault } from '../../platform/store/vault.js';
import { ASSET_LIMITS } from '../../shared/catalogue/assets.js';
import type { AssetFields, AssetSource } from '../../shared/contracts/asset.js';
import { shownTarget } from '../../shared/redaction/shown-target.js';
import { ParapetError } from '../../shared/support/errors.js';
import { withoutUndefined } from '../../shared/support/objects.js';
import { truncate } from '../../shared/support/text.js';
import { tagsOf } from './describe.js';
import { asAddress, type HostReference, keyOfName } from './identity.js';
import { AssetMatcher } from './matcher.js';
import { refreshAssets } from './refresh.js';
import { type AssetEdit, addChanges, type StoredAsset, targetOf } from './rows.js';
import { divideHosts } from './shared-hosts.js';
import { siteOfTarget } from './site.js';

type AssetInput = Record<keyof AssetFields, string | null>;

export function referenceOf({ target: text, ip }: { target: string; ip?: string | null }): HostReference {
  const target = parseTarget(text);
  if (target.kind === 'range')
    throw new ParapetError('An asset is one host. Scan the range, and the hosts that answer are added.');
  const address = asAddress(ip);
  if (ip && !address)
    throw new ParapetError(
      `"${truncate(ip, 60)}" is not an IP address. Write it like 10.0.0.5, or leave it out.`,
    );
  if (address && isAddress(target.host) && address !== target.host)
    throw new ParapetError(
      `The host ${target.host} and the address ${address} differ. An asset has one address.`,
    );
  return { host: target.host, address };
}

/** Applies a user's edits to a few hundred assets, and records their history. Use it under `lockProject`. */
export class AssetEditor {
  private readonly changes: AssetEdit[] = [];
  private readonly edited = new Set<StoredAsset>();
  /** The hosts whose sites may have changed. */
  private readonly hosts = new Set<string>();

  private constructor(
    private readonly trx: Database,
    private readonly vault: Vault,
    private readonly actor: Actor,
    private readonly projectId: string,
    readonly matcher: AssetMatcher,
    private readonly tags: Map<string, string[]>,
  ) {}

  static async open(
    trx: Database,
    vault: Vault,
    actor: Actor,
    projectId: string,
    references: readonly HostReference[],
  ): Promise<AssetEditor> {
    const matcher = await AssetMatcher.open(trx, projectId, references);
    return new AssetEditor(trx, vault, actor, projectId, matcher, await tagsOf(trx, matcher.ids()));
  }

  /**
   * The existing asset that a user means, if any. Another site of the same host never matches.
   * @param siblings The keys of the sites that are named with it.
   */
  meantBy(
    reference: HostReference,
    { target, name }: AssetFields,
    siblings?: ReadonlySet<string>,
  ): StoredAsset | undefined {
    const { matcher } = this;
    const site = siteOfTarget(target);
    const sites = matcher.sitesOn(reference.host);
    const keyOf = (asset: StoredAsset): string => matcher.siteOf(asset)?.key ?? '';
    const isNamesake = (asset: StoredAsset): boolean => keyOfName(asset.name) === keyOfName(name ?? '');
    const same = sites.find((asset) => keyOf(asset) === site?.key);
    const moved = sites.find((asset) => isNamesake(asset) && !siblings?.has(keyOf(asset)));
    const onHost = matcher.find(reference);
    if (same || moved || !onHost) return same ?? moved;

    const isWhole = matcher.siteOf(onHost) === undefined;
    if (isWhole && !site) return onHost;
    // A host's only asset can be refined with a URL or a name.
    const isAlone = sites.every((asset) => asset === onHost) && (siblings?.size ?? 0) < 2;
    const isNamedOtherwise = name !== undefined && onHost.name !== onHost.host && !isNamesake(onHost);
    return isAlone && !isNamedOtherwise && (isWhole || !site) ? onHost : undefined;
  }

  /** Adds an asset, or updates the existing one, which keeps its tags. */
  place(
    reference: HostReference,
    fields: AssetFields,
    source: AssetSource,
    known: StoredAsset | undefined,
  ): StoredAsset {
    const asset = known ?? this.add(reference, fields, source);
    const tags = this.tagsWith(asset, fields);
    // A bare host says only which asset is meant.
    const isBare = fields.target !== undefined && parseTarget(fields.target).kind === 'host';
    const said = { ...fields, ip: undefined, tags, target: isBare ? undefined : fields.target };
    if (known) this.edit(asset, said, () => this.matcher.place(reference, source, known));
    else {
      this.apply(asset, said);
      this.note(asset, 'added', source);
    }
    return asset;
  }

  /** Updates an asset whose target stays as it is. It keeps its tags. */
  amend(asset: StoredAsset, fields: AssetFields): void {
    const ip = fields.ip && fields.ip !== asset.ip ? fields.ip : undefined;
    this.edit(asset, { ...fields, target: undefined, ip, tags: this.tagsWith(asset, fields) }, () => {});
  }

  /** @param relocate Changes its host or address. */
  edit(asset: StoredAsset, fields: AssetFields, relocate: () => void): void {
    const before = this.saidOf(asset);
    asset.is_kept = 1;
    this.hosts.add(this.matcher.siteOf(asset)?.host ?? asset.host);
    relocate();
    this.apply(asset, fields);
    const after = this.saidOf(asset);
    for (const field of Object.keys(after) as (keyof AssetInput)[])
      if (before[field] !== after[field]) this.note(asset, field, after[field]);
  }

  async save(): Promise<AssetEdit[]> {
    const { trx, matcher, changes } = this;
    await matcher.save(trx);
    const assets = [...this.edited];
    const ids = assets.map(({ id }) => id);
    const tags = assets.flatMap(({ id, project_id }) =>
      (this.tags.get(id) ?? []).map((tag) => ({ asset_id: id, project_id, tag })),
    );
    await inChunks(ids, (chunk) => trx.deleteFrom('asset_tags').where('asset_id', 'in', chunk).execute());
    await inChunks(tags, (chunk) => trx.insertInto('asset_tags').values(chunk).execute());
    await addChanges(trx, changes);
    await refreshAssets(trx, [...new Set([...ids, ...(await this.divide())])]);
    return changes;
  }

  /** Removes an asset. Its host passes to the other sites there, if any. */
  async remove(asset: StoredAsset): Promise<void> {
    const host = this.matcher.siteOf(asset)?.host ?? asset.host;
    const heir = this.matcher.sitesOn(host).find((other) => other !== asset && other.label === null);
    if (heir) this.matcher.handOver(asset, heir);
    await this.matcher.save(this.trx);
    await this.trx.deleteFrom('assets').where('id', '=', asset.id).execute();
    this.hosts.add(host);
    await refreshAssets(this.trx, await this.divide(asset));
  }

  private tagsWith({ id, name }: StoredAsset, fields: AssetFields): string[] {
    const tags = [...new Set([...(this.tags.get(id) ?? []), ...(fields.tags ?? [])])];
    if (tags.length > ASSET_LIMITS.tags)
      throw new ParapetError(`${name} would have more than ${ASSET_LIMITS.tags} tags. Remove some first.`);
    return tags;
  }

  private add(reference: HostReference, { target }: AssetFields, source: AssetSource): StoredAsset {
    const onHost = this.matcher.find(reference);
    const site = siteOfTarget(target);
    if (!onHost) return this.matcher.place(reference, source);
    if (this.matcher.holderOf(reference.host))
      return this.matcher.placeBeside(onHost, reference, site, source);
    return this.matcher.place(reference, source, this.matcher.placeBeside(onHost, reference, site, source));
  }

  /** Returns the ids of the assets on the hosts that were divided. */
  private async divide(removed?: StoredAsset): Promise<string[]> {
    const { matcher } = this;
    const byHost = new Map(
      [...this.hosts].map((host) => {
        const sites = matcher.sitesOn(host);
        const holder = matcher.holderOf(host);
        return [host, [...new Set(holder ? [holder, ...sites] : sites)].filter((asset) => asset !== removed)];
      }),
    );
    await divideHosts(this.trx, this.projectId, byHost);
    return [...byHost.values()].flatMap((assets) => assets.map(({ id }) => id));
  }

  private apply(asset: StoredAsset, fields: AssetFields): void {
    const { name, target, ip, type, os, tags, owner, criticality, location } = fields;
    const given = { name, chosen_type: type, chosen_os: os, owner, criticality, location, is_kept: 1 };
    Object.assign(asset, withoutUndefined(given));
    if (target !== undefined) {
      const parsed = parseTarget(target);
      const whole =
        parsed.kind === 'host' && parsed.host === targetOf({ ...asset, target: null })
          ? null
          : formatTarget(parsed);
      const shown = whole && shownTarget(whole);
      // A target that is submitted unchanged from its redacted form keeps its secret.
      if (whole && shown !== whole) asset.sealed_target = this.vault.seal(whole);
      else if (shown !== asset.target) asset.sealed_target = null;
      asset.target = shown;
    }
    if (ip !== undefined && !isAddress(asset.host)) this.matcher.move(asset, asAddress(ip));
    if (tags) this.tags.set(asset.id, [...new Set(tags)].sort());
    this.edited.add(asset);
    this.hosts.add(this.matcher.siteOf(asset)?.host ?? asset.host);
  }

  private saidOf(asset: StoredAsset): AssetInput {
    const { name, ip, chosen_type: type, chosen_os: os, owner, criticality, location } = asset;
    const tags = this.tags.get(asset.id)?.join(', ') || null;
    return { name, target: targetOf(asset), ip, type, os, tags, owner, criticality, location };
  }

  private note({ id }: StoredAsset, field: AssetEdit['field'], value: string | null): void {
    this.changes.push({ asset_id: id, actor: this.actor.name, field, value });
  }
}
