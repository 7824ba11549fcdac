import { type Actor, isAtFolder } from '../../access/accounts/actor.js';
import { parseHeader } from '../../platform/net/credentials.js';
import { formatTarget, parseTarget } from '../../platform/net/target.js';
import type { Database } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import type { RequestWithApps } from '../../results/scans/plan-apps.js';
import type { ScanRequest } from '../../shared/contracts/request.js';
import {
  type Credentials,
  credentialsSchema,
  type ProfileCredentials,
  type ScanProfile,
} from '../../shared/contracts/schedule.js';
import { shownTarget } from '../../shared/redaction/shown-target.js';
import { ForbiddenError, ParapetError } from '../../shared/support/errors.js';
import { truncate } from '../../shared/support/text.js';

const KINDS = credentialsSchema.keyof().options;
/** With any of these, whoever starts the scan could have the credentials sent to a server of their own. */
const DETOURS = ['proxy', 'resolver', 'ca', 'scope'] as const;

/** Checks them as a scan would, so that a schedule does not fail unattended. */
export async function checkCredentials({
  origin: given,
  ...credentials
}: ProfileCredentials): Promise<ProfileCredentials> {
  const origin = originOf(given);
  if (origin === undefined)
    throw new ParapetError(
      'Credentials need the origin that they are for, such as https://shop.example.com.',
    );
  if (kindsIn(credentials).length === 0)
    throw new ParapetError('Give a sign-in, a header or a certificate for that origin.');
  const { planAccess } = await import('../../results/scans/plan-access.js');
  for (const header of credentials.headers ?? []) parseHeader(header);
  await planAccess({ ...credentials, targets: [origin] }, [parseTarget(origin)]);
  return { ...credentials, origin };
}

export async function storeCredentials(
  trx: Database,
  { vault }: Store,
  actor: Actor,
  profile_id: string,
  given: ProfileCredentials | null,
): Promise<void> {
  await trx.deleteFrom('profile_credentials').where('profile_id', '=', profile_id).execute();
  if (!given) return;
  const { origin, ...credentials } = given;
  const kinds = JSON.stringify(kindsIn(credentials));
  await trx
    .insertInto('profile_credentials')
    .values({
      profile_id,
      user_id: actor.id,
      origin,
      kinds,
      credentials: vault.seal(JSON.stringify(credentials)),
    })
    .execute();
}

/** Only the user who gave a profile's credentials decides where they go and what is done with them. */
export function assertOwnCredentials(actor: Actor, { name, credentials }: ScanProfile): void {
  if (!credentials || credentials.user_id === actor.id || isAtFolder(actor)) return;
  throw new ForbiddenError(
    `The profile "${name}" holds another user's credentials, so only that user can run or change it. Replace them with your own, or remove them.`,
  );
}

/** Adds a profile's credentials to a request, all of whose targets must lie at their origin. */
export async function withCredentials<Request extends ScanRequest>(
  { db, vault }: Store,
  actor: Actor,
  profile: ScanProfile | undefined,
  request: Request,
): Promise<Request & Pick<RequestWithApps, 'hasStoredCredentials'>> {
  if (!profile?.credentials) return request;
  assertOwnCredentials(actor, profile);
  const { origin } = profile.credentials;
  const refusal = (reason: string): ParapetError =>
    new ParapetError(`The profile "${profile.name}" holds credentials for ${origin}, so ${reason}.`);
  const foreign = request.targets.find((target) => originOf(target) !== origin);
  if (foreign !== undefined) throw refusal(`it cannot scan ${truncate(shownTarget(foreign), 100)}`);
  const [clash] = [...kindsIn(request), ...DETOURS.filter((key) => request[key]?.length)];
  if (clash) throw refusal(`it cannot be used with ${clash}`);

  const { credentials } = await db
    .selectFrom('profile_credentials')
    .select('credentials')
    .where((eb) => eb.and({ profile_id: profile.id, origin, user_id: profile.credentials?.user_id }))
    .executeTakeFirstOrThrow();
  const stored = credentialsSchema.parse(JSON.parse(vault.open(credentials)));
  return { ...request, ...stored, hasStoredCredentials: true };
}

function kindsIn(credentials: Credentials): (keyof Credentials)[] {
  return KINDS.filter((kind) => [credentials[kind] ?? []].flat().length > 0);
}

function originOf(text: string): string | undefined {
  const target = parseTarget(text);
  return target.kind === 'url' && target.scheme ? new URL(formatTarget(target)).origin : undefined;
}
