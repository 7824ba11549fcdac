import { parseSubmitRule } from '../../platform/net/writes/submit-rule.js';
import { type Database, inChunks, keyOf } from '../../platform/store/sql.js';
import type { Withheld } from '../../shared/contracts/observations.js';
import { ParapetError } from '../../shared/support/errors.js';
import { listSome } from '../../shared/support/text.js';

/** Which withheld requests to allow: by their ids, by paths as for `--submit`, or both. */
export interface WriteChoice {
  requests?: readonly string[];
  submit?: readonly string[];
}

/** Throws unless every id and every pattern names something that may be allowed. */
export function chooseWithheld(
  withheld: readonly Withheld[],
  { requests = [], submit = [] }: WriteChoice,
): Withheld[] {
  if (requests.length + submit.length === 0)
    throw new ParapetError('Choose at least one of the requests that the scan withheld.');
  const byId = new Map(withheld.map((one) => [one.id, one]));
  const unknown = requests.filter((id) => !byId.has(id));
  if (unknown.length > 0)
    throw new ParapetError(`The scan withholds no request with the id ${listSome(unknown, 3)}.`);
  const named = requests.flatMap((id) => byId.get(id) ?? []);
  const barred = named.find(({ allow_with }) => allow_with === null);
  if (barred) throw new ParapetError(`${barred.method} ${barred.url} cannot be allowed. ${barred.reason}.`);

  const matched = submit.flatMap((pattern) => {
    const matches = parseSubmitRule(pattern);
    const found = withheld.filter(
      ({ url, code, allow_with }) => allow_with !== null && code !== 'method' && matches(new URL(url)),
    );
    if (found.length === 0)
      throw new ParapetError(`"${pattern}" matches no withheld form or link that can be allowed.`);
    return found;
  });
  return [...new Set([...named, ...matched])];
}

/** Takes requests off a scan's list, and has the units that met them run again. */
export async function releaseWithheld(
  trx: Database,
  scanId: string,
  allowed: readonly Withheld[],
): Promise<void> {
  await inChunks(
    allowed.map(({ id }) => keyOf('withheld', id)),
    async (keys) => {
      const units = trx
        .selectFrom('coverage')
        .select('unit')
        .where('scan_id', '=', scanId)
        .where('key', 'in', keys);
      await trx
        .updateTable('units')
        .set({ status: 'pending' })
        .where('scan_id', '=', scanId)
        .where('key', 'in', units)
        .execute();
      await trx.deleteFrom('observations').where('scan_id', '=', scanId).where('key', 'in', keys).execute();
    },
  );
}
