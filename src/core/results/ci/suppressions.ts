import { familyOf, holdsRoute } from '../../scanner/places/fingerprint.js';
import { isUrl } from '../../scanner/places/location.js';
import type { Finding } from '../../shared/contracts/finding.js';
import type { Suppression } from '../../shared/contracts/policy.js';
import { groupBy } from '../../shared/support/group.js';
import { listSome } from '../../shared/support/text.js';

export interface Suppressed {
  findings: Finding[];
  /** Notices about suppressions that do not name a route. */
  notices: string[];
}

/**
 * The findings that an entry covers. One that names a single place but no route was written for one page of that path,
 * so it does not spread to others.
 * @param since When the scan began.
 */
export function suppressedBy(suppression: Suppression, all: readonly Finding[], since: string): Suppressed {
  const { fingerprint, location, reason } = suppression;
  const fitting = all.filter((finding) => fitsEntry(suppression, finding));
  const exact = fitting.filter((finding) => finding.fingerprint === fingerprint);
  if (exact.length > 0) return { findings: exact, notices: [] };
  if (fingerprint === undefined && (location === undefined || /[*?]/.test(location)))
    return { findings: fitting, notices: [] };

  const suppressed: Suppressed = { findings: [], notices: [] };
  for (const family of groupBy(fitting, (finding) => familyOf(finding.fingerprint)).values()) {
    const meant = meantAmong(family, since);
    if (meant) suppressed.findings.push(meant);
    const routed = family.filter((finding) => holdsRoute(finding.fingerprint));
    if (routed.length === 0) continue;
    const covers = meant ? `covers only ${meant.location}` : 'fits several, so it covers none';
    const choices = listSome(
      routed.map((finding) => `${finding.fingerprint} (${finding.route})`),
      5,
    );
    suppressed.notices.push(
      `The suppression "${reason}" names no route, and ${covers}. Name one by its fingerprint: ${choices}.`,
    );
  }
  return suppressed;
}

/** Picks the finding without a route, or else the only one, or else the one that earlier scans saw first. */
function meantAmong(family: readonly Finding[], since: string): Finding | undefined {
  const [first] = family.toSorted((a, b) => a.first_seen_at.localeCompare(b.first_seen_at));
  const plain = family.find(({ fingerprint }) => !holdsRoute(fingerprint));
  return plain ?? (first && (family.length === 1 || first.first_seen_at < since) ? first : undefined);
}

function fitsEntry(suppression: Suppression, finding: Finding): boolean {
  const { fingerprint, check, cve, asset, location, parameter } = suppression;
  return (
    (fingerprint === undefined || fingerprint === finding.fingerprint || isRouteOf(fingerprint, finding)) &&
    (check === undefined || fits(check.toLowerCase(), finding.check.toLowerCase())) &&
    (cve === undefined || finding.cve.includes(cve.toUpperCase())) &&
    (asset === undefined || asset === finding.asset) &&
    (parameter === undefined || parameter === finding.parameter) &&
    (location === undefined || spellingsOf(finding).some((spelling) => fits(location, spelling)))
  );
}

function isRouteOf(plain: string, { fingerprint }: Finding): boolean {
  return !holdsRoute(plain) && holdsRoute(fingerprint) && familyOf(plain) === familyOf(fingerprint);
}

function spellingsOf({ location, asset, route }: Finding): string[] {
  if (!isUrl(location)) return asset === null ? [location] : [location, asset];
  const { origin, host, pathname } = new URL(location);
  const starts = [origin, host, ...(asset === null ? [] : [asset])];
  const paths = pathname === '/' ? ['/', ''] : [pathname];
  const plain = [pathname, ...starts.flatMap((start) => paths.map((path) => start + path))];
  return [location, ...plain, ...(route ? plain.map((spelling) => `${spelling}?${route}`) : [])];
}

/** Matches the whole text, with `*` as a wildcard. */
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
