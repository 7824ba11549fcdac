export type WorkerTables = Record<never, never>;
