import type { UserRow } from '../../platform/store/account-tables.js';
import { OWNER_ID } from '../../shared/catalogue/projects.js';
import type { Role, TokenScope } from '../../shared/catalogue/roles.js';
import { OWNER_TIER, type Tier } from '../../shared/catalogue/tiers.js';
import type { HourlyLimits } from '../../shared/contracts/account.js';
import { ownerName } from '../../shared/support/owner.js';

/** The user behind a call, and the credential that they used. */
export interface Actor {
  id: string;
  /** For histories and the audit log. */
  name: string;
  role: Role;
  tier: Tier;
  credential: Credential;
  /** The address that the request came from. */
  source: string | null;
  /** The call that is being made, which narrows the projects that it finds. See `projects/access.ts`. */
  call?: {
    writes: boolean;
    /** The tier that the call needs, where the caller has it only through their team. */
    teamTier?: Tier;
  };
}

export type Credential =
  | { kind: 'folder' }
  /** A background job that runs in a user's name. */
  | { kind: 'job' }
  | { kind: 'session'; id: string; expiresAt: string }
  | { kind: 'token'; id: string; expiresAt: string | null; scope: TokenScope; limits: HourlyLimits };

/** On the command line and in the library: no sign-in, quota or hourly limit. */
export function folderOwner(): Actor {
  return {
    id: OWNER_ID,
    name: ownerName(),
    role: 'admin',
    tier: OWNER_TIER,
    credential: { kind: 'folder' },
    source: null,
  };
}

export function isAtFolder({ credential }: Actor): boolean {
  return credential.kind === 'folder';
}

export function nameOfUser({ email }: Pick<UserRow, 'email'>): string {
  return email ?? OWNER_ID;
}

export function actorOf(
  user: Pick<UserRow, 'id' | 'email' | 'role' | 'tier'>,
  credential: Credential,
  source: string | null,
): Actor {
  return { id: user.id, name: nameOfUser(user), role: user.role, tier: user.tier, credential, source };
}
