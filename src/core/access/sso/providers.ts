import * as z from 'zod';
import { baseUrlSchema } from '../../platform/settings/external-keys.js';
import { countOf } from '../../platform/store/paging.js';
import { type Database, storable } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import type { ProviderRow } from '../../platform/store/team-tables.js';
import { tierAllows } from '../../shared/catalogue/tiers.js';
import type { SsoProvider, SsoSettings } from '../../shared/contracts/team.js';
import { NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { validate } from '../../shared/support/validate.js';
import type { Actor } from '../accounts/actor.js';
import { audit } from '../accounts/audit.js';
import { getTeam } from '../teams/membership.js';
import { checkProvider } from './oidc.js';

export const SERVER_PROVIDER = 'server';

// Given the URL of the discovery document itself, the library would not verify the issuer in it.
const issuerSchema = baseUrlSchema.refine(
  (url) => !URL.canParse(url) || !new URL(url).href.includes('/.well-known/'),
  'expected the issuer itself, without /.well-known/…',
);

interface ProviderInput {
  label: string;
  issuer: string;
  client_id: string;
  client_secret?: string;
  creates_accounts?: boolean;
  domains?: string[];
}

/** Each provider has its own redirect URI, so that none receives a code that another issued. */
export function redirectUriOf(siteUrl: string, providerId: string): string {
  return `${siteUrl}/sso/${providerId}`;
}

export function signInUrlOf(siteUrl: string, providerId: string): string {
  return providerId === SERVER_PROVIDER ? `${siteUrl}/auth` : `${siteUrl}/auth?team=${providerId}`;
}

export function describeProvider({ id, label, team_id }: ProviderRow): SsoProvider {
  return { id, label, is_team: team_id !== null };
}

export function domainsOf({ domains }: ProviderRow): string[] {
  return z.array(z.string()).parse(JSON.parse(domains));
}

/** The active providers among these. A team's provider is inactive while its tier is below Team. */
export async function activeProviders(db: Database, ids: readonly string[]): Promise<ProviderRow[]> {
  const active: ProviderRow[] = [];
  for (const id of new Set(ids)) {
    const provider = await findProvider(db, id);
    const team = provider?.team_id ? await getTeam(db, provider.team_id) : undefined;
    if (provider && (!team || tierAllows(team.tier, 'Team'))) active.push(provider);
  }
  return active;
}

export async function activeProvider(db: Database, id: string): Promise<ProviderRow> {
  const [provider] = await activeProviders(db, [id]);
  if (!provider) throw new NotFoundError('There is no such single sign-on provider.');
  return provider;
}

export async function settingsOf(db: Database, siteUrl: string, id: string): Promise<SsoSettings> {
  const row = await findProvider(db, id);
  const provider = row && {
    label: row.label,
    issuer: row.issuer,
    client_id: row.client_id,
    creates_accounts: row.creates_accounts === 1,
    domains: domainsOf(row),
    linked_accounts: await countOf(db.selectFrom('sso_identities').where('provider_id', '=', id)),
  };
  return {
    redirect_uri: redirectUriOf(siteUrl, id),
    sign_in_url: signInUrlOf(siteUrl, id),
    provider: provider ?? null,
  };
}

export async function saveProvider(
  store: Store,
  actor: Actor,
  id: string,
  wanted: ProviderInput,
): Promise<void> {
  const { label, client_id, creates_accounts = false, domains = [] } = wanted;
  const issuer = validate(issuerSchema, wanted.issuer, 'issuer');
  const before = await findProvider(store.db, id);
  // The stored secret is never sent to a new issuer.
  const kept = before?.issuer === issuer && before.client_id === client_id ? before.client_secret : undefined;
  const client_secret = wanted.client_secret === undefined ? kept : store.vault.seal(wanted.client_secret);
  if (client_secret === undefined) throw new ParapetError('A new issuer or client needs its client secret.');

  const row: ProviderRow = {
    id,
    team_id: id === SERVER_PROVIDER ? null : id,
    label,
    issuer,
    client_id,
    client_secret,
    creates_accounts: creates_accounts ? 1 : 0,
    domains: JSON.stringify(domains),
    saved_by: actor.id,
  };
  await checkProvider(store, row);
  await store.db.transaction().execute(async (trx) => {
    // Deletes the provider's identities and attempts too, so that the next provider inherits none.
    await trx
      .deleteFrom('sso_providers')
      .where('id', '=', id)
      .where((eb) => eb.not(eb.and({ issuer, client_id })))
      .execute();
    await trx
      .insertInto('sso_providers')
      .values(row)
      .onConflict((conflict) => conflict.column('id').doUpdateSet(row))
      .execute();
    const accounts = creates_accounts ? `, creates accounts for ${domains.join(', ') || 'any domain'}` : '';
    await audit(
      trx,
      actor,
      'sso.change',
      await holderOf(trx, id),
      `${issuer}, client ${client_id}${accounts}`,
    );
  });
}

export function removeProvider(db: Database, actor: Actor, id: string): Promise<void> {
  return db.transaction().execute(async (trx) => {
    const removed = await trx
      .deleteFrom('sso_providers')
      .where('id', '=', id)
      .returning('issuer')
      .executeTakeFirst();
    if (removed) await audit(trx, actor, 'sso.remove', await holderOf(trx, id), removed.issuer);
  });
}

function findProvider(db: Database, id: string): Promise<ProviderRow | undefined> {
  return db.selectFrom('sso_providers').selectAll().where('id', '=', storable(id)).executeTakeFirst();
}

async function holderOf(db: Database, id: string): Promise<string> {
  return (await getTeam(db, id))?.name ?? SERVER_PROVIDER;
}
