import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Actor } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { type AccessLevel, assertCanChange, isVisible } from '../../access/projects/access.js';
import { ExternalError } from '../../platform/external/errors.js';
import { cancelJob, enqueueJob } from '../../platform/jobs/timetable.js';
import type { DestinationRow } from '../../platform/store/outbox-tables.js';
import { countOf } from '../../platform/store/paging.js';
import { type Database, now, storable } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import { type ProviderSettings, pullsAlerts } from '../../shared/catalogue/provider-fields.js';
import {
  FAMILIES,
  type Family,
  familyOf,
  PROVIDER_NAMES,
  type ProviderId,
} from '../../shared/catalogue/providers.js';
import type { EventType, TestResult } from '../../shared/contracts/destinations.js';
import { SEVERITIES, type Severity } from '../../shared/contracts/finding.js';
import { messageOf, NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { newId } from '../../shared/support/text.js';
import { queueOpenFindings } from '../outbox/finding-changes.js';
import { DestinationClient } from './providers/client.js';
import { PROVIDERS } from './providers/registry.js';
import { checkSettings, openedSettings, storedSettings } from './settings.js';

const TEST_WITHIN_MS = 25_000;

export interface DestinationFields {
  name?: string;
  settings?: ProviderSettings;
  eventTypes?: readonly EventType[];
  minSeverity?: Severity;
  intervalSeconds?: number;
  isPaused?: boolean;
}

export interface Saved {
  row: DestinationRow;
  /** What the connection test could not show. */
  caveat: string | null;
}

export async function chooseDestination(
  db: Database,
  actor: Actor,
  id: string,
  need: AccessLevel,
  family?: Family,
): Promise<DestinationRow> {
  const row = await db
    .selectFrom('destinations')
    .selectAll()
    .where('id', '=', storable(id))
    .where(isVisible(actor, 'destinations.project_id'))
    .executeTakeFirst();
  if (!row || (family && familyOf(row.provider) !== family))
    throw new NotFoundError(`There is no such ${family ? FAMILIES[family].noun : 'destination'}.`);
  if (need === 'change') await assertCanChange(db, actor, row.project_id);
  return row;
}

/** Stores a destination only after a real connection test has passed. */
export async function createDestination(
  store: Store,
  actor: Actor,
  projectId: string,
  {
    provider,
    sendsExisting,
    ...fields
  }: Required<Omit<DestinationFields, 'isPaused'>> & { provider: ProviderId; sendsExisting?: boolean },
): Promise<Saved> {
  const existing = store.db.selectFrom('destinations').where('project_id', '=', projectId);
  if ((await countOf(existing)) >= LIMITS.destinationsPerProject)
    throw new ParapetError(
      `A project has at most ${LIMITS.destinationsPerProject} SIEM integrations, channels and trackers. Delete one first.`,
    );
  const settings = checkSettings(provider, fields.settings);
  const caveat = await assertConnects(store, actor, provider, settings);

  return store.db.transaction().execute(async (trx) => {
    const row = await trx
      .insertInto('destinations')
      .values({
        id: newId(),
        project_id: projectId,
        user_id: actor.id,
        provider,
        name: storable(fields.name),
        ...storedSettings(store.vault, provider, settings),
        event_types: JSON.stringify(fields.eventTypes),
        lowest_rank: SEVERITIES.indexOf(fields.minSeverity),
        interval_seconds: fields.intervalSeconds,
        created_at: now(),
      })
      .returningAll()
      .executeTakeFirstOrThrow();
    if (sendsExisting) await queueOpenFindings(trx, row, actor.name);
    if (pullsAlerts(provider, settings)) await enqueueJob(trx, 'siem', row.id);
    await audit(trx, actor, `${familyOf(provider)}.create`, row.name, PROVIDER_NAMES[provider]);
    return { row, caveat };
  });
}

/** Tests settings first if they have changed, so that one that fails can still be renamed. The destination then runs with the rights of the user who entered them. */
export async function updateDestination(
  store: Store,
  actor: Actor,
  before: DestinationRow,
  fields: DestinationFields,
): Promise<Saved> {
  const { id, provider } = before;
  const settings =
    fields.settings && checkSettings(provider, fields.settings, readableSettings(store, before));
  const isNew = settings !== undefined && !isDeepStrictEqual(settings, readableSettings(store, before));
  const caveat = isNew ? await assertConnects(store, actor, provider, settings) : null;

  return store.db.transaction().execute(async (trx) => {
    const row = await trx
      .updateTable('destinations')
      .set({
        name: storable(fields.name ?? before.name),
        event_types: fields.eventTypes && JSON.stringify(fields.eventTypes),
        lowest_rank: fields.minSeverity && SEVERITIES.indexOf(fields.minSeverity),
        interval_seconds: fields.intervalSeconds,
        is_paused: fields.isPaused === undefined ? undefined : fields.isPaused ? 1 : 0,
        ...(settings && {
          ...storedSettings(store.vault, provider, settings),
          user_id: actor.id,
          stopped_reason: null,
        }),
        ...(isNew && { send_error: null, pull_error: null }),
      })
      .where('id', '=', id)
      .returningAll()
      .executeTakeFirstOrThrow();
    await wakeDestination(trx, row);
    await audit(
      trx,
      actor,
      `${familyOf(provider)}.change`,
      row.name,
      Object.keys(JSON.parse(JSON.stringify(fields))).join(', '),
    );
    return { row, caveat };
  });
}

export function deleteDestination(
  db: Database,
  actor: Actor,
  { id, name, provider }: DestinationRow,
): Promise<void> {
  return db.transaction().execute(async (trx) => {
    await trx.deleteFrom('destinations').where('id', '=', id).execute();
    for (const kind of ['outbox', 'siem', 'tickets'] as const) await cancelJob(trx, kind, id);
    await audit(trx, actor, `${familyOf(provider)}.delete`, name, PROVIDER_NAMES[provider]);
  });
}

/** Ends a destination's backoff, so that it sends and pulls now. */
export async function wakeDestination(
  trx: Database,
  { id, provider, settings }: DestinationRow,
): Promise<void> {
  await trx
    .updateTable('destinations')
    .set({ retry_at: null, send_failures: 0 })
    .where('id', '=', id)
    .execute();
  await enqueueJob(trx, 'outbox', id);
  if (familyOf(provider) === 'tracker') await enqueueJob(trx, 'tickets', id);
  if (pullsAlerts(provider, JSON.parse(settings))) await enqueueJob(trx, 'siem', id);
}

export async function testConnection(
  store: Store,
  user: Pick<Actor, 'role'>,
  provider: ProviderId,
  settings: ProviderSettings,
): Promise<TestResult> {
  const name = PROVIDER_NAMES[provider];
  const signal = AbortSignal.timeout(TEST_WITHIN_MS);
  try {
    const caveat = await PROVIDERS[provider].test(
      await DestinationClient.open(store, provider, settings, user, signal),
    );
    const message = {
      siem: `Successfully connected to ${name} SIEM`,
      channel: 'A test message was sent',
      tracker: `Successfully connected to ${name}`,
    }[familyOf(provider)];
    return { ok: true, message, detail: caveat ?? null };
  } catch (error) {
    if (!(error instanceof ParapetError) && !signal.aborted) throw error;
    const detail = signal.aborted ? `It did not answer within ${TEST_WITHIN_MS / 1000} s` : messageOf(error);
    const isRejected = error instanceof ExternalError && [401, 403].includes(error.status ?? 0);
    return {
      ok: false,
      message: `Failed to connect to ${name}${isRejected ? ': Authentication failed' : ''}`,
      detail,
    };
  }
}

export function newSigningSecret(): string {
  return `whsec_${randomBytes(32).toString('base64')}`;
}

async function assertConnects(
  store: Store,
  actor: Actor,
  provider: ProviderId,
  settings: ProviderSettings,
): Promise<string | null> {
  const { ok, message, detail } = await testConnection(store, actor, provider, settings);
  if (!ok) throw new ParapetError(`${message}. ${detail}`);
  return detail;
}

/** Lets secrets be entered again after the key was lost. */
function readableSettings({ vault }: Store, row: DestinationRow): ProviderSettings {
  try {
    return openedSettings(vault, row);
  } catch (error) {
    if (!(error instanceof ParapetError)) throw error;
    return JSON.parse(row.settings);
  }
}
