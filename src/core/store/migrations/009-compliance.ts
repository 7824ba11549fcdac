export const compliance: readonly string[] = [];
