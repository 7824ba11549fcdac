import { compareReleases, parseVersion } from './versions.js';

/** A line of releases, such as `8.2`. */
export interface Cycle {
  name: string;
  /** The day on which its security fixes end, or only whether they have. */
  ends: string | boolean;
}

export interface EndOfLife {
  /** Null for a version that is older than every listed cycle. */
  cycle: string | null;
  since: string | null;
  /** The oldest later cycle that is still maintained. */
  successor: string | null;
}

export function endOfLifeOf(text: string, cycles: readonly Cycle[], today: string): EndOfLife | undefined {
  const version = parseVersion(text);
  const oldestFirst = cycles
    .flatMap((cycle) => {
      const start = parseVersion(cycle.name);
      return start ? [{ ...cycle, start }] : [];
    })
    .sort((a, b) => compareReleases(a.start, b.start));
  const [oldest] = oldestFirst;
  if (!version || !oldest) return undefined;

  const hasEnded = ({ ends }: Cycle): boolean => (typeof ends === 'string' ? ends <= today : ends);
  const startsWith = (whole: number[], part: number[]): boolean =>
    part.every((number, index) => number === whole[index]);
  const own = oldestFirst.findLast(({ start }) => startsWith(version.numbers, start.numbers));
  const isOlder =
    compareReleases(version, oldest.start) < 0 && !startsWith(oldest.start.numbers, version.numbers);
  if (own ? !hasEnded(own) : !(isOlder && hasEnded(oldest))) return undefined;

  const successor = oldestFirst.find(
    (cycle) => !hasEnded(cycle) && compareReleases(cycle.start, version) > 0,
  );
  return {
    cycle: own?.name ?? null,
    since: typeof own?.ends === 'string' ? own.ends : null,
    successor: successor?.name ?? null,
  };
}
