import type { SentWrite } from '../contracts/observations.js';
import type { WriteGroup } from '../contracts/writes.js';
import { groupBy } from '../support/group.js';

/** @param writes In order of time, as in a report. */
export function writesByRequest(writes: readonly SentWrite[]): [WriteGroup, SentWrite[]][] {
  const groups = [...groupBy(writes, ({ method, url }) => `${method} ${url}`).values()];
  return groups.map((group) => [groupOf(group as [SentWrite, ...SentWrite[]]), group]);
}

export function groupWrites(writes: readonly SentWrite[]): WriteGroup[] {
  return writesByRequest(writes).map(([group]) => group);
}

function groupOf(writes: [SentWrite, ...SentWrite[]]): WriteGroup {
  const [{ method, url, marker }] = writes;
  const logged = writes.filter(({ at }) => at !== null);
  const last = logged.at(-1);
  const statuses = [...groupBy(logged, ({ status }) => status)]
    .map(([status, { length }]) => ({ status, count: length }))
    .sort((a, b) => b.count - a.count);
  return {
    method,
    url,
    marker,
    count: logged.length || null,
    first_at: logged[0]?.at ?? null,
    last_at: last?.at ?? null,
    statuses,
    restored: last?.restores === true && last.status !== null && last.status < 400,
  };
}
