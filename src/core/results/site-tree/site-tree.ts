import { PLACE_STATUS_IDS } from '../../shared/catalogue/place-statuses.js';
import { countBySeverity } from '../../shared/catalogue/severities.js';
import type { SitePlace, SiteTree } from '../../shared/contracts/site-tree.js';
import { compareNaturally } from '../../shared/support/text.js';
import { gather, type Survey } from './gather.js';
import { isDeadLink, judge } from './judge.js';
import { Node } from './node.js';

interface Branch {
  node: Node;
  children: Branch[];
}

/** The places of a scan's sites, with how far the scan got at each. */
export function siteTreeOf(survey: Survey): SiteTree {
  const places: SitePlace[] = [];
  const list = ({ node, children }: Branch, depth: number, parentUrl: string): void => {
    const name = node.url.slice(parentUrl.length);
    const place: SitePlace = { url: node.url, name, depth, ...judge(node), total: null };
    const start = places.push(place) - 1;
    for (const child of children) list(child, depth + 1, node.url);
    if (children.length === 0) return;
    const all = places.slice(start);
    const findings = new Map(all.flatMap((each) => each.findings.map((one) => [one.id, one] as const)));
    place.total = { places: countsOf(all), findings: countBySeverity([...findings.values()]) };
  };
  for (const origin of branchesUnder(gather(survey))) list(origin, 0, '');
  return { counts: countsOf(places), places };
}

function branchesUnder(parent: Node): Branch[] {
  const branches = new Map<string, Branch>();
  for (const [name, found] of [...parent.children].sort(([a], [b]) => compareNaturally(a, b))) {
    const node = isDeadLink(found) ? withoutFacts(found) : found;
    const children = branchesUnder(found);
    if (node.isKnown || children.length > 0) branches.set(name, { node, children });
  }
  if (parent.url === '') return [...branches.values()];

  for (const [name, { node, children }] of branches) {
    if (node.isKnown) continue;
    // A folder that is no page joins the page of its name, or else its only entry.
    const page = name.endsWith('/') ? branches.get(name.slice(0, -1)) : undefined;
    const heir = page?.node.isKnown ? page : children.length === 1 ? children[0] : undefined;
    if (!heir) continue;
    for (const limit of node.limits) heir.node.limits.add(limit);
    if (heir === page) {
      page.children = [...page.children, ...children];
      branches.delete(name);
    } else branches.set(name, heir);
  }
  return [...branches.values()];
}

function withoutFacts({ url, limits }: Node): Node {
  return Object.assign(new Node(url), { limits });
}

function countsOf(places: readonly SitePlace[]): SiteTree['counts'] {
  const counts = Object.fromEntries(PLACE_STATUS_IDS.map((status) => [status, 0])) as SiteTree['counts'];
  for (const { status } of places) if (status) counts[status]++;
  return counts;
}
