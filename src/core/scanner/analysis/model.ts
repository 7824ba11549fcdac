import type { Analysis, FindingScore } from '../../shared/contracts/analysis.js';
import type { Criticality } from '../../shared/contracts/asset.js';
import type { Confidence, Severity } from '../../shared/contracts/finding.js';
import type { Exploitation } from '../intel/exploitation.js';

/** Raised with every change that can give the same findings another score. docs/reference/risk.md describes the model. */
export const MODEL_VERSION = 3;

// Points are tenths of a score, so that every sum is exact.
const MAX_POINTS = 100;

/** Whatever counts against it, a finding falls one level at most. */
const SEVERITY: Record<Severity, { start: number; floor: number }> = {
  critical: { start: 98, floor: 70 },
  high: { start: 80, floor: 40 },
  medium: { start: 55, floor: 1 },
  low: { start: 25, floor: 1 },
  info: { start: 0, floor: 0 },
};

const LEVELS = [
  { level: 'CRITICAL', from: 90, to: MAX_POINTS },
  { level: 'HIGH', from: 70, to: 89 },
  { level: 'MEDIUM', from: 40, to: 69 },
] as const;
const LOWEST_LEVEL = { level: 'LOW', from: 0, to: 39 } as const;

export type Difficulty = NonNullable<FindingScore['difficulty']>;

type Adjustment = readonly [points: number, reason: string];

const CONFIDENCE: Partial<Record<Confidence, Adjustment>> = {
  likely: [-5, 'likely, not confirmed'],
  possible: [-20, 'possible, not confirmed'],
};
const EXPLOITATION: Record<Exploitation, Adjustment> = {
  known: [15, 'known to be exploited (KEV)'],
  probable: [10, 'an EPSS of 50% or more'],
  exploit: [7, 'an exploit is available'],
  conceivable: [5, 'an EPSS of 10% or more'],
};
const DIFFICULTY: Partial<Record<Difficulty, Adjustment>> = {
  moderate: [-4, 'moderately hard to exploit'],
  hard: [-10, 'hard to exploit'],
};
const CRITICALITY: Partial<Record<Criticality, Adjustment>> = {
  critical: [10, 'on a critical asset'],
  high: [5, 'on an asset of high criticality'],
  low: [-10, 'on an asset of low criticality'],
};
const BACK_PORTED: Adjustment = [-15, 'the fix may be back-ported'];
const PRIVATE: Adjustment = [-5, 'on a private address'];
const SIGNED_IN: Adjustment = [-3, 'seen while signed in'];

/** The largest share of the distance to the top of the level that one further finding adds. */
const BREADTH_SHARE = 0.2;
/** So steep that a finding of half the weight counts a sixteenth. */
const BREADTH_POWER = 4;

export interface Factors {
  severity: Severity;
  confidence: Confidence;
  exploitation: Exploitation | null;
  mayBePatched: boolean;
  difficulty: Difficulty | null;
  isPrivate: boolean;
  isSignedIn: boolean;
  criticality?: Criticality;
}

export interface Rating {
  points: number;
  explanation: string;
}

export function rate(factors: Factors): Rating {
  const { severity, confidence, exploitation, difficulty } = factors;
  if (severity === 'info') return { points: 0, explanation: '0.0: information carries no risk of its own.' };

  const adjustments = [
    CONFIDENCE[confidence],
    factors.mayBePatched && BACK_PORTED,
    exploitation && EXPLOITATION[exploitation],
    factors.isPrivate && PRIVATE,
    factors.isSignedIn && SIGNED_IN,
    difficulty && DIFFICULTY[difficulty],
    factors.criticality && CRITICALITY[factors.criticality],
  ].filter((adjustment) => !!adjustment);
  const { start, floor } = SEVERITY[severity];
  const sum = adjustments.reduce((total, [change]) => total + change, start);
  const points = Math.min(Math.max(sum, floor), MAX_POINTS);

  const terms = [
    `${spell(start)} for ${severity} severity`,
    ...adjustments.map(([change, reason]) => `${change > 0 ? '+' : ''}${spell(change)} ${reason}`),
    ...(points === sum ? [] : [`held at ${spell(points)}`]),
  ];
  return { points, explanation: `${terms.join('; ')}.` };
}

/** The worst finding sets the level. The others move the score towards the top of that level, never past it. */
export function combine(worstFirst: readonly number[]): number {
  const [worst = 0, ...others] = worstFirst;
  const { to: top } = bandOf(worst);
  const left = others.reduce(
    (gap, points) => gap * (1 - BREADTH_SHARE * (points / top) ** BREADTH_POWER),
    top - worst,
  );
  return Math.round(top - left);
}

export function levelOf(points: number): Analysis['risk_level'] {
  return bandOf(points).level;
}

export function scoreOf(points: number): number {
  return points / 10;
}

export function spell(points: number): string {
  return scoreOf(points).toFixed(1);
}

function bandOf(points: number): (typeof LEVELS)[number] | typeof LOWEST_LEVEL {
  return LEVELS.find(({ from }) => points >= from) ?? LOWEST_LEVEL;
}
