export const monitoring: readonly string[] = [];
