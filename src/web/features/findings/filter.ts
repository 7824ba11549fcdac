import { worstFirst } from '../../../core/shared/catalogue/severities.js';
import {
  FINDING_CHANGES,
  FINDING_STATUSES,
  type FindingChange,
  type FindingRow,
  type FindingStatus,
  SEVERITIES,
  type Severity,
} from '../../../core/shared/contracts/index.js';
import { chosenIn } from '../../support/query.js';

const SORTS = ['severity', 'title', 'status'] as const;

export type Sort = (typeof SORTS)[number];

/** In the URL, this value turns off a filter that is on by default. */
export const ALL = 'all';

/** The filters that only the server applies, each to one value. */
export const EXACT_FILTERS = ['assignee', 'check', 'source', 'host', 'asset_id'] as const;

export const NO_FILTERS = Object.fromEntries(
  ['search', 'severity', 'status', 'change', 'overdue', 'page', ...EXACT_FILTERS].map((name) => [name, null]),
);

/** An empty list means no filter. */
export interface Filter {
  search: string;
  severity: Severity[];
  status: FindingStatus[];
  change: FindingChange[];
  sort: Sort | undefined;
  order: 'asc' | 'desc';
}

export function filterIn(query: URLSearchParams, defaults: Partial<Filter> = {}): Filter {
  const chosenOr = <Value extends string>(
    name: string,
    known: readonly Value[],
    standard: Value[] = [],
  ): Value[] => (query.has(name) ? chosenIn(query, name, known) : standard);
  return {
    search: query.get('search') ?? '',
    severity: chosenIn(query, 'severity', SEVERITIES),
    status: chosenOr('status', FINDING_STATUSES, defaults.status),
    change: chosenOr('change', FINDING_CHANGES, defaults.change),
    sort: chosenIn(query, 'sort', SORTS)[0],
    order: query.get('order') === 'desc' ? 'desc' : 'asc',
  };
}

export function isNarrowed(query: URLSearchParams): boolean {
  return Object.keys(NO_FILTERS).some((name) => query.has(name) && query.get(name) !== ALL);
}

const collator = new Intl.Collator('en');

const ORDERS: Record<Sort, (a: FindingRow, b: FindingRow) => number> = {
  severity: worstFirst,
  title: (a, b) => collator.compare(a.title, b.title),
  status: (a, b) => collator.compare(a.status, b.status),
};

function passes(filter: Filter, name: 'severity' | 'status' | 'change', finding: FindingRow): boolean {
  return filter[name].length === 0 || filter[name].some((value) => value === finding[name]);
}

/** Whether a finding is still listed after a triage. */
export function passesTriaged(filter: Filter, finding: FindingRow): boolean {
  return passes(filter, 'status', finding) && passes(filter, 'severity', finding);
}

/** For the findings of one scan, which the browser holds whole. */
export function applyFilter(findings: readonly FindingRow[], filter: Filter): FindingRow[] {
  const search = filter.search.toLowerCase();
  const matching = findings.filter(
    (finding) =>
      passesTriaged(filter, finding) &&
      passes(filter, 'change', finding) &&
      (search === '' || `${finding.title} ${finding.location}`.toLowerCase().includes(search)),
  );
  if (!filter.sort) return matching;
  const compare = ORDERS[filter.sort];
  return matching.sort(filter.order === 'asc' ? compare : (a, b) => compare(b, a));
}
