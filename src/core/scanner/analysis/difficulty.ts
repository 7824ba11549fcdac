import type { Difficulty } from './model.js';

/** How much each metric value of CVSS 2, 3 and 4 adds to the difficulty. */
const OBSTACLES = new Map(
  Object.entries({
    'AV:A': 1,
    'AV:L': 2,
    'AV:P': 2,
    'AC:M': 1,
    'AC:H': 2,
    'AT:P': 1,
    'PR:L': 1,
    'PR:H': 2,
    'AU:S': 1,
    'AU:M': 2,
    'UI:R': 1,
    'UI:P': 1,
    'UI:A': 1,
  }),
);

/** Null if the text is not a CVSS vector. */
export function difficultyOf(vector: string | null): Difficulty | null {
  const metrics = new Set(vector?.toUpperCase().match(/\b[A-Z]{2}:[A-Z]\b/g));
  const has = (name: string): boolean => [...metrics].some((metric) => metric.startsWith(name));
  if (!has('AV:') || !has('AC:')) return null;
  const obstacles = [...metrics].reduce((sum, metric) => sum + (OBSTACLES.get(metric) ?? 0), 0);
  if (obstacles === 0) return 'easy';
  return obstacles === 1 ? 'moderate' : 'hard';
}
