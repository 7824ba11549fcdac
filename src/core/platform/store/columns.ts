// Only text and integers, which SQLite and PostgreSQL treat alike.

export type Json = string;

/** ISO 8601 in UTC, so that text order is time order. */
export type Timestamp = string;

/** Written by `Vault.seal`. */
export type Sealed = string;
