export const teams: readonly string[] = [];
