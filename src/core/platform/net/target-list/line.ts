import { InvalidTargetError, parseTarget, tidy } from '../target.js';

/** What one line of a list turned out to be. */
export type ParsedLine = { line: number } & (
  | { target: string }
  | { problem: string }
  | { title: string }
  | { notice: string }
);

/** A bare word can be a host, but it can as well be a heading or a remark. This cannot. */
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
