// The colours and shapes that HTML and PDF share.
import { SEVERITIES, type Severity } from '../../../../shared/contracts/finding.js';
import type { Bar, Counts } from './blocks.js';

export const COLOURS = {
  ink: '#1b2433',
  muted: '#566173',
  rule: '#d9dee6',
  panel: '#f4f6f9',
  brand: '#14294b',
  link: '#1a55b8',
  warning: '#fff4dc',
  warningInk: '#6b4300',
} as const;

export const SEVERITY_COLOURS: Record<Severity, { fill: string; ink: string }> = {
  critical: { fill: '#b91c1c', ink: '#ffffff' },
  high: { fill: '#f28024', ink: '#241100' },
  medium: { fill: '#f5ca3a', ink: '#241c00' },
  low: { fill: '#2f6fd0', ink: '#ffffff' },
  info: { fill: '#6b7686', ink: '#ffffff' },
};

/** The side of the square that the ring's paths lie in. */
export const RING_SIZE = 100;
export const RING_THICKNESS = 16;

/** From 0 to 1. */
export interface Share {
  severity: Severity;
  start: number;
  length: number;
}

export function totalOf(counts: Counts): number {
  return SEVERITIES.reduce((total, severity) => total + counts[severity], 0);
}

export function sharesOf(counts: Counts, whole: number): Share[] {
  let end = 0;
  return SEVERITIES.filter((severity) => counts[severity] > 0).map((severity) => {
    const share = { severity, start: end, length: counts[severity] / whole };
    end += share.length;
    return share;
  });
}

export function longestOf(bars: readonly Bar[]): number {
  return Math.max(1, ...bars.map(({ counts }) => totalOf(counts)));
}

/** An SVG path to stroke. It is two arcs, because one cannot close a circle. */
export function arcOf({ start, length }: Share): string {
  const radius = (RING_SIZE - RING_THICKNESS) / 2;
  const point = (turn: number): string =>
    [Math.sin(turn * 2 * Math.PI), -Math.cos(turn * 2 * Math.PI)]
      .map((part) => (RING_SIZE / 2 + radius * part).toFixed(3))
      .join(' ');
  const arcTo = (turn: number): string => `A${radius} ${radius} 0 0 1 ${point(turn)}`;
  return `M${point(start)}${arcTo(start + length / 2)}${arcTo(start + length)}`;
}
