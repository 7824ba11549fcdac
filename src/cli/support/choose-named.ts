import { ParapetError } from '../../core/shared/support/errors.js';
import { listSome, truncate } from '../../core/shared/support/text.js';

/** The one that a user means by its name, in any case, or by its id. */
export function chooseNamed<Item extends { id: string; name: string }>(
  items: readonly Item[],
  given: string,
  noun: string,
): Item {
  const fitting = items.filter(
    ({ id, name }) => id === given || name.toLowerCase() === given.trim().toLowerCase(),
  );
  const [first, second] = fitting;
  if (first && !second) return first;
  if (second)
    throw new ParapetError(
      `Several have that name. Give its id: ${listSome(
        fitting.map(({ id }) => id),
        10,
      )}.`,
    );
  const known =
    items.length > 0
      ? ` It has ${listSome(
          items.map(({ name }) => name),
          10,
        )}.`
      : '';
  throw new ParapetError(`This project has no ${noun} "${truncate(given, 60)}".${known}`);
}
