import { CHECKS } from '../../scanner/steps/checks.js';
import { ParapetError } from '../../shared/support/errors.js';
import { listSome, truncate } from '../../shared/support/text.js';

/** The checks that a user has named, in any case. Throws for an unknown one. */
export function parseCheckIds(given: readonly string[], ofTemplates: readonly string[] = []): string[] {
  const known = [...CHECKS.keys(), ...ofTemplates];
  const ids = given.map((text) => {
    const id = known.find((one) => one.toLowerCase() === text.toLowerCase());
    if (id !== undefined) return id;
    const words = text.toLowerCase().match(/[a-z\d]{3,}/g) ?? [];
    const likeness = (one: string): number => words.filter((word) => one.includes(word.slice(0, 4))).length;
    const best = Math.max(1, ...known.map(likeness));
    const alike = known.filter((one) => likeness(one) === best);
    const hint =
      alike.length > 0 ? `Did you mean ${listSome(alike, 4)}?` : 'A finding shows the id of its check.';
    throw new ParapetError(`There is no check "${truncate(text, 60)}" (--skip-check). ${hint}`);
  });
  return [...new Set(ids)];
}
