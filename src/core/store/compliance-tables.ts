export type ComplianceTables = Record<never, never>;
