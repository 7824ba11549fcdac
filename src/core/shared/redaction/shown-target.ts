import { REDACTED, Redactor } from './redact.js';

const redactor = new Redactor();

/** A target as lists show it and as it is stored in clear. Where that differs, the full target is stored encrypted. */
export function shownTarget(target: string): string {
  return redactor.url(target);
}

export function isRedacted(target: string): boolean {
  return target.includes(REDACTED);
}
