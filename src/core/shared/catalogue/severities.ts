/** Worst first. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low', 'info'] as const;

type Rated = { severity: (typeof SEVERITIES)[number] };

/** For `sort`. */
export function worstFirst(a: Rated, b: Rated): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

export function countBySeverity(items: readonly Rated[]): Record<Rated['severity'], number> {
  const counts = { critical: 0, high: 0, medium: 0, low: 0, info: 0 };
  for (const { severity } of items) counts[severity]++;
  return counts;
}
