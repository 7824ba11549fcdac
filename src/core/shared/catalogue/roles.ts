/** Lowest first. A moderator reads and triages everyone's findings, and administers nothing. */
export const ROLES = ['user', 'moderator', 'admin'] as const;

export type Role = (typeof ROLES)[number];

export function isModerator(role: Role): boolean {
  return role !== 'user';
}

/** Narrowest first. */
export const TOKEN_SCOPES = ['metrics', 'read', 'write', 'admin'] as const;

export type TokenScope = (typeof TOKEN_SCOPES)[number];

/** These scopes apply only while the token's user is an admin. */
export const ADMINS_SCOPES: readonly TokenScope[] = ['metrics', 'admin'];
