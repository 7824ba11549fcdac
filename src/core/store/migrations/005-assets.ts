export const assets: readonly string[] = [];
