import type { Severity } from './contracts/finding.js';
import { memoized } from './support/memo.js';

export interface Rating {
  score: string;
  vector: string;
}

interface CvssVersion {
  /** The metrics that every vector has, and the values of each. */
  base: Record<string, string>;
  optional: Record<string, string>;
}

const IMPACT = 'H L N';
const REQUIREMENT = 'X H M L';

const VERSION_2: CvssVersion = {
  base: { AV: 'L A N', AC: 'H M L', Au: 'M S N', C: 'N P C', I: 'N P C', A: 'N P C' },
  optional: {
    E: 'U POC F H ND',
    RL: 'OF TF W U ND',
    RC: 'UC UR C ND',
    CDP: 'N L LM MH H ND',
    TD: 'N L M H ND',
    ...each('CR IR AR', 'L M H ND'),
  },
};
const BASE_3 = { AV: 'N A L P', AC: 'L H', PR: 'N L H', UI: 'N R', S: 'U C', ...each('C I A', IMPACT) };
const VERSION_3: CvssVersion = {
  base: BASE_3,
  optional: {
    E: 'X H F P U',
    RL: 'X U W T O',
    RC: 'X C R U',
    ...each('CR IR AR', REQUIREMENT),
    ...modified(BASE_3),
  },
};
const BASE_4 = {
  AV: 'N A L P',
  AC: 'L H',
  AT: 'N P',
  PR: 'N L H',
  UI: 'N P A',
  ...each('VC VI VA SC SI SA', IMPACT),
};
const VERSION_4: CvssVersion = {
  base: BASE_4,
  optional: {
    E: 'X A P U',
    ...each('CR IR AR', REQUIREMENT),
    ...modified(BASE_4),
    ...each('MSI MSA', `X S ${IMPACT}`),
    S: 'X N P',
    AU: 'X N Y',
    R: 'X A U I',
    V: 'X D C',
    RE: 'X L M H',
    U: 'X Clear Green Amber Red',
  },
};

/** By the prefix that the standard gives each. Where a tool leaves it off, the first that fits is taken. */
const VERSIONS = new Map([
  ['', VERSION_2],
  ['CVSS:3.0/', VERSION_3],
  ['CVSS:3.1/', VERSION_3],
  ['CVSS:4.0/', VERSION_4],
]);

/** A whole and valid vector in its standard spelling, or null. */
export function vectorOf(text: string): string | null {
  const bare = text.replace(/^(?:CVSS\d#|CVSS:2\.0\/)|[()\s]|\/$/g, '');
  if (bare === '') return null;
  const [stated = ''] = /^CVSS:[\d.]+\//.exec(bare) ?? [];
  const metrics = bare.slice(stated.length);
  for (const [prefix, version] of VERSIONS) {
    if ((stated === '' || stated === prefix) && fits(metrics, version)) return prefix + metrics;
  }
  return null;
}

/** From 0 to 10, with a decimal point or comma. A larger number is rejected, not guessed at. */
export function scoreOf(text: string): number | null {
  if (text === '') return null;
  const written = text.normalize('NFKC').replace(',', '.');
  const score = /^\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i.test(written) ? Number(written) : Number.NaN;
  return score <= 10 ? Math.round(score * 10) / 10 : null;
}

/** A report repeats a few vectors thousands of times. */
const knownVectorOf = memoized(vectorOf);

/** The first rating that has a score, or else a vector. A score never goes with another rating's vector. */
export function bestRating(ratings: readonly Rating[]): { score: number | null; vector: string | null } {
  const read = ratings.map(({ score, vector }) => ({
    score: scoreOf(score),
    vector: vector === '' ? null : knownVectorOf(vector),
  }));
  const best = read.find(({ score }) => score !== null) ?? read.find(({ vector }) => vector !== null);
  return best ?? { score: null, vector: null };
}

export function severityOfScore(score: number | null): Severity | undefined {
  if (score === null) return undefined;
  if (score >= 9) return 'critical';
  if (score >= 7) return 'high';
  if (score >= 4) return 'medium';
  return score > 0 ? 'low' : 'info';
}

function fits(metrics: string, { base, optional }: CvssVersion): boolean {
  const given = metrics.split('/').map((metric) => metric.split(':'));
  const names = new Set(given.map(([name]) => name));
  const isKnown = ([name = '', value = '', ...rest]: string[]): boolean => {
    const table = Object.hasOwn(base, name) ? base : optional;
    return rest.length === 0 && Object.hasOwn(table, name) && !!table[name]?.split(' ').includes(value);
  };
  return (
    names.size === given.length && Object.keys(base).every((name) => names.has(name)) && given.every(isKnown)
  );
}

function each(names: string, values: string): Record<string, string> {
  return Object.fromEntries(names.split(' ').map((name) => [name, values]));
}

function modified(base: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(base).map(([name, values]) => [`M${name}`, `X ${values}`]));
}
