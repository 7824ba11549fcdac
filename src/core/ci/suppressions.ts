import type { Finding } from '../contracts/finding.js';
import type { Suppression } from '../contracts/policy.js';
import { isUrl } from '../findings/location.js';

export function suppresses(suppression: Suppression, finding: Finding): boolean {
  const { fingerprint, check, cve, asset, location, parameter } = suppression;
  return (
    (fingerprint === undefined || fingerprint === finding.fingerprint) &&
    (check === undefined || fits(check.toLowerCase(), finding.check.toLowerCase())) &&
    (cve === undefined || finding.cve.includes(cve.toUpperCase())) &&
    (asset === undefined || asset === finding.asset) &&
    (parameter === undefined || parameter === finding.parameter) &&
    (location === undefined || spellingsOf(finding).some((spelling) => fits(location, spelling)))
  );
}

function spellingsOf({ location, asset }: Finding): string[] {
  if (!isUrl(location)) return asset === null ? [location] : [location, asset];
  const { origin, host, pathname } = new URL(location);
  const starts = [origin, host, ...(asset === null ? [] : [asset])];
  const paths = pathname === '/' ? ['/', ''] : [pathname];
  return [location, pathname, ...starts.flatMap((start) => paths.map((path) => start + path))];
}

/** Whole, with `*` for anything. */
function fits(pattern: string, text: string): boolean {
  const [head = '', ...pieces] = pattern.split('*');
  const tail = pieces.pop();
  if (tail === undefined) return text === head;
  let position = text.startsWith(head) ? head.length : -1;
  for (const piece of pieces) {
    const found = position < 0 ? -1 : text.indexOf(piece, position);
    position = found < 0 ? -1 : found + piece.length;
  }
  return position >= 0 && text.slice(position).endsWith(tail);
}
