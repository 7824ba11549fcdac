import { formatEndpoint } from '../../../../platform/net/host.js';
import { OPTIONAL_SECTIONS } from '../../../../shared/catalogue/report-sections.js';
import type { Report } from '../../../../shared/contracts/report.js';
import { groupBy } from '../../../../shared/support/group.js';
import { listSome, plural } from '../../../../shared/support/text.js';
import { destinationsOf } from '../common/wording.js';
import { type Block, type Column, heading, paragraphs, type Section, table } from './blocks.js';

const MAX_ROWS = 2000;
const MAX_LIBRARIES = 30;

export function inventorySection(report: Report): Section {
  const blocks = [ports, technologies, tls, buckets, names].flatMap((blocksOf) => blocksOf(report));
  return { id: 'services', title: OPTIONAL_SECTIONS.services, blocks };
}

/** By name. */
export type ColumnsOf<Item> = Record<
  string,
  Omit<Column, 'name'> & { cell(item: Item): string | null | undefined }
>;

/** Nothing when there are no rows. */
export function titledTable<Item>(
  title: string,
  items: readonly Item[],
  columns: ColumnsOf<NoInfer<Item>>,
  max = MAX_ROWS,
): Block[] {
  if (items.length === 0) return [];
  const head = Object.entries(columns).map(([name, { cell: _, ...look }]) => ({ name, ...look }));
  const rows = items.slice(0, max).map((item) => Object.values(columns).map(({ cell }) => cell(item) ?? ''));
  const rest = items.length > max ? `Not shown: ${plural(items.length - max, 'more row')}.` : '';
  return [heading(title), table(head, rows), ...paragraphs(rest, 'note')];
}

function ports(report: Report): Block[] {
  return titledTable('Open ports', report.ports, {
    Port: { width: 34, kind: 'code', cell: formatEndpoint },
    Service: { width: 16, cell: ({ service }) => service },
    Product: { width: 30, cell: ({ product }) => product },
    Version: { width: 20, cell: ({ version }) => version },
  });
}

function technologies(report: Report): Block[] {
  const byKind = groupBy(report.technologies, ({ category }) => category === 'library');
  const libraries = [...groupBy(byKind.get(true) ?? [], ({ place }) => place)];
  const nameOf = ({ name, version }: Report['technologies'][number]): string =>
    `${name} ${version ?? ''}`.trim();
  return [
    ...titledTable('Software', byKind.get(false) ?? [], {
      Place: { width: 40, kind: 'code', cell: ({ place }) => place },
      Product: { width: 26, cell: ({ name }) => name },
      Version: { width: 16, cell: ({ version }) => version },
      Kind: { width: 18, cell: ({ category }) => category },
    }),
    ...titledTable('Libraries', libraries, {
      Place: { width: 40, kind: 'code', cell: ([place]) => place },
      Libraries: { width: 60, cell: ([, used]) => listSome(used.map(nameOf), MAX_LIBRARIES) },
    }),
  ];
}

function tls(report: Report): Block[] {
  return titledTable('TLS', report.tls, {
    Port: { width: 26, kind: 'code', cell: formatEndpoint },
    Grade: { width: 9, cell: ({ grade }) => grade ?? 'None' },
    Protocols: { width: 20, cell: ({ protocols }) => protocols.map(({ version }) => version).join(', ') },
    Expires: { width: 14, cell: ({ certificate }) => certificate?.not_after.slice(0, 10) },
    Why: { width: 31, cell: ({ grade_reasons }) => grade_reasons.join('; ') },
  });
}

function buckets(report: Report): Block[] {
  return titledTable('Storage buckets', report.buckets, {
    Bucket: { width: 56, kind: 'code', cell: ({ url }) => url },
    Provider: { width: 28, cell: ({ provider }) => provider },
    Access: { width: 16, cell: ({ access }) => access.replace('_', ' ') },
  });
}

function names({ subdomains }: Report): Block[] {
  return titledTable('Subdomains', subdomains, {
    Name: { width: 40, kind: 'code', cell: ({ name }) => name },
    Addresses: { width: 42, kind: 'code', cell: destinationsOf },
    'Found by': { width: 18, cell: ({ source }) => source },
  });
}
