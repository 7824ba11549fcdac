import type { Finding } from '../../shared/contracts/finding.js';
import { truncate } from '../../shared/support/text.js';
import { baseOf, TECHNOLOGIES, type Technology } from './technologies.js';

const MAX_PIECES_OF_ADVICE = 6;
const MAX_ADVICE_LENGTH = 800;
/** What tools write where they have no advice. */
const NO_ADVICE = /^(?:n\/?a|none|-)?\.?$/i;

/** The findings at one place that one fix would end. */
export interface FixContext {
  /** Worst first. */
  findings: readonly [Finding, ...Finding[]];
  /** For each finding, the `part` of its check's fix. */
  parts: readonly (string | undefined)[];
  stack: readonly Technology[];
}

export interface Remedy {
  action: string;
  /** Why it matters. */
  reason: string;
  steps: string[];
}

/** One change that ends a check's findings. Checks whose fixes have the same action share a recommendation. */
export interface Fix {
  action: string;
  /** Which part of a shared fix this check needs, such as one header. */
  part?: string;
  /** By default, the description of the worst finding. */
  reason?: string;
  /** The checks' own advice comes first, and then this. */
  advice?: Advice;
  /** Replaces both the checks' own advice and `advice`. */
  steps?(context: FixContext): string[];
}

/** A sentence, or one with the lines of code or configuration that it announces. */
export type Advice = Partial<Record<Technology, string | readonly string[]>>;

export function remedyOf({ action, reason, advice = {}, steps }: Fix, context: FixContext): Remedy {
  return {
    action,
    reason: reason ?? context.findings[0].description,
    steps: steps?.(context) ?? [...ownAdvice(context.findings), ...forStack(context.stack, advice)],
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

/** A framework's advice replaces that of its language. */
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

/** Deduplicates, and drops empty texts. */
export function distinct(texts: readonly (string | null | undefined)[]): string[] {
  return [...new Set(texts)].filter((text): text is string => Boolean(text));
}
