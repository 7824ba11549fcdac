import { ParapetError } from './errors.js';
import { listSome, truncate } from './text.js';

interface Named {
  id: string;
  name: string;
}

export function isSameName(a: string, b: string): boolean {
  return a.trim().toLowerCase() === b.trim().toLowerCase();
}

/** The one of a project's items that a user means by its name, in any case, or by its id. The only one needs neither. */
export function chooseNamed<Item extends Named>(
  items: readonly Item[],
  given: string | undefined,
  noun: string,
): Item {
  const fitting = items.filter(
    ({ id, name }) => given === undefined || id === given || isSameName(name, given),
  );
  const [first, second] = fitting;
  if (first && !second) return first;
  if (second) {
    const choices = fitting.map(({ id, name }) => `${name} (${id})`);
    throw new ParapetError(`Say which ${noun} is meant: ${listSome(choices, 10)}.`);
  }
  if (given === undefined) throw new ParapetError(`This project has no ${noun}. Add one first.`);
  const names = items.map(({ name }) => name);
  const known = items.length > 0 ? ` It has ${listSome(names, 10)}.` : '';
  throw new ParapetError(`This project has no ${noun} "${truncate(given, 60)}".${known}`);
}
