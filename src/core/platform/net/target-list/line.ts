import { InvalidTargetError, parseTarget, tidy } from '../target.js';

/** One parsed line of a target list. */
export type ParsedLine = { line: number } & (
  | { target: string }
  | { problem: string }
  | { title: string }
  | { notice: string }
);

/** Whether a text can only be a target. A bare word could also be a heading or a remark. */
export function isUnmistakable(text: string): boolean {
  if (!/[.:]|^localhost\b/i.test(text) || /^[^.:]*\.$/.test(tidy(text))) return false;
  try {
    parseTarget(text);
    return true;
  } catch (error) {
    if (error instanceof InvalidTargetError) return false;
    throw error;
  }
}

export function withoutComment(line: string): string {
  return line.replace(/(?:^|\s)(?:#|\/\/(?:\s|$)).*/s, '').trim();
}
