export type ScheduleTables = Record<never, never>;
