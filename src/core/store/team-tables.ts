export type TeamTables = Record<never, never>;
