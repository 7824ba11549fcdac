export type AssetTables = Record<never, never>;
