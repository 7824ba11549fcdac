export const schedules: readonly string[] = [];
