import type { SentWrite } from '../../shared/contracts/observations.js';
import { originalUrlOf, type WriteGroup } from '../../shared/contracts/writes.js';
import { groupBy } from '../../shared/support/group.js';

const FEW_FIELDS = 10;

/** @param writes In order of time, as in a report. */
export function writesByRequest(writes: readonly SentWrite[]): [WriteGroup, SentWrite[]][] {
  const groups = [...groupBy(writes, (write) => `${write.method} ${originalUrlOf(write)}`).values()];
  return groups.map((group) => [groupOf(group as [SentWrite, ...SentWrite[]]), group]);
}

export function groupWrites(writes: readonly SentWrite[]): WriteGroup[] {
  return writesByRequest(writes).map(([group]) => group);
}

function groupOf(writes: [SentWrite, ...SentWrite[]]): WriteGroup {
  const [{ method, marker }] = writes;
  const logged = writes.filter(({ at }) => at !== null);
  const statuses = [...groupBy(logged, ({ status }) => status)]
    .map(([status, { length }]) => ({ status, count: length }))
    .sort((a, b) => b.count - a.count);
  return {
    method,
    url: originalUrlOf(writes[0]),
    marker,
    count: logged.length || null,
    first_at: logged[0]?.at ?? null,
    last_at: logged.at(-1)?.at ?? null,
    statuses,
    restored: logged.length > 0 && areRestored(logged),
  };
}

/** One URL may take several forms, which their fields tell apart. Each needs its own values back, and last. */
function areRestored(writes: readonly SentWrite[]): boolean {
  const restoredForms = new Map<string, Set<string>>();
  return writes.toReversed().every(({ restores, status, values, marker }) => {
    // A control request adds a made-up parameter, which is no field of the form.
    const names = values.map(({ name }) => name).filter((name) => !name.startsWith(marker));
    if (restores && status !== null && status < 400) restoredForms.set(names.join(), new Set(names));
    // Of a long form only the first fields are logged, and the probed one before them.
    const telling = names.length > FEW_FIELDS ? names.slice(1) : names;
    return [...restoredForms.values()].some((form) => telling.every((name) => form.has(name)));
  });
}
