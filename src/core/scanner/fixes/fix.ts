import type { Finding } from '../../shared/contracts/finding.js';
import { truncate } from '../../shared/support/text.js';
import { baseOf, TECHNOLOGIES, type Technology } from './technologies.js';

const MAX_PIECES_OF_ADVICE = 6;
const MAX_ADVICE_LENGTH = 800;
/** What tools write where they have no advice. */
const NO_ADVICE = /^(?:n\/?a|none|-)?\.?$/i;

/** The findings at one place that one fix would end. */
export interface Job {
  /** Worst first. */
  findings: readonly [Finding, ...Finding[]];
  /** The checks of ours that they come from or amount to. */
  checks: ReadonlySet<string>;
  stack: readonly Technology[];
}

export interface Remedy {
  action: string;
  /** Why it matters. */
  reason: string;
  steps: string[];
}

/** One change that ends the findings of several checks. */
export interface Fix {
  checks: readonly string[];
  action: string;
  /** By default, the description of the worst finding. */
  reason?: string;
  /** The checks' own advice comes first, and then this. */
  advice?: Advice;
  /** In place of both. */
  steps?(job: Job): string[];
}

/** A sentence, or one with the lines of code or configuration that it announces. */
export type Advice = Partial<Record<Technology, string | readonly string[]>>;

export function remedyOf({ action, reason, advice = {}, steps }: Fix, job: Job): Remedy {
  return {
    action,
    reason: reason ?? job.findings[0].description,
    steps: steps?.(job) ?? [...ownAdvice(job.findings), ...forStack(job.stack, advice)],
  };
}

/** What the checks or tools themselves advise. */
export function ownAdvice(findings: readonly Finding[]): string[] {
  const pieces = distinct(findings.filter(hasAdvice).map(({ remediation }) => remediation));
  return distinct(pieces.slice(0, MAX_PIECES_OF_ADVICE).map((piece) => oneLine(piece, MAX_ADVICE_LENGTH)));
}

export function hasAdvice({ remediation }: Finding): boolean {
  return !NO_ADVICE.test(remediation.trim());
}

/** A framework's advice stands in for that of its language. */
export function forStack(stack: readonly Technology[], advice: Advice): string[] {
  const advised = stack.filter((id) => advice[id] !== undefined);
  const covered = advised.map(baseOf);
  return advised
    .filter((id) => !covered.includes(id))
    .flatMap((id) =>
      [advice[id] ?? []]
        .flat()
        .map((step, index) => (index === 0 ? `${TECHNOLOGIES[id].name}: ${step}` : step)),
    );
}

/** For what should be done once, in the outermost layer that can do it. */
export function forOutermost(stack: readonly Technology[], advice: Advice): string[] {
  return forStack(stack.filter((id) => advice[id] !== undefined).slice(0, 1), advice);
}

export function oneLine(text: string, length: number): string {
  const line = text
    .slice(0, 2 * length)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > length ? truncate(line, length) : line;
}

/** Without the empty ones. */
export function distinct(texts: readonly (string | null | undefined)[]): string[] {
  return [...new Set(texts)].filter((text): text is string => Boolean(text));
}
