import { formatEndpoint } from '../../../../platform/net/host.js';
import type { Report } from '../../../../shared/contracts/report.js';
import { plural } from '../../../../shared/support/text.js';
import { destinationsOf } from '../common/wording.js';
import { type Block, type Column, heading, paragraphs, type Section, table } from './blocks.js';

const MAX_ROWS = 2000;

export function inventorySections(report: Report): Section[] {
  return [
    {
      id: 'services',
      title: 'Ports and Services',
      blocks: [
        ...ports(report),
        ...technologies(report),
        ...tls(report),
        ...buckets(report),
        ...names(report),
      ],
    },
  ];
}

/** Nothing when there are no rows. */
export function titledTable(title: string, columns: Column[], rows: string[][], max = MAX_ROWS): Block[] {
  if (rows.length === 0) return [];
  const rest = rows.length > max ? `The JSON report holds ${plural(rows.length - max, 'more row')}.` : '';
  return [heading(title), table(columns, rows.slice(0, max)), ...paragraphs(rest, 'note')];
}

function ports(report: Report): Block[] {
  const columns: Column[] = [
    { name: 'Port', width: 34, kind: 'code' },
    { name: 'Service', width: 16 },
    { name: 'Product', width: 30 },
    { name: 'Version', width: 20 },
  ];
  const rows = report.ports.map((port) => [
    formatEndpoint(port),
    port.service,
    port.product ?? '',
    port.version ?? '',
  ]);
  return titledTable('Open ports', columns, rows);
}

function technologies(report: Report): Block[] {
  const columns: Column[] = [
    { name: 'Place', width: 40, kind: 'code' },
    { name: 'Product', width: 26 },
    { name: 'Version', width: 16 },
    { name: 'Kind', width: 18 },
  ];
  const rows = report.technologies.map(({ place, name, version, category }) => [
    place,
    name,
    version ?? '',
    category,
  ]);
  return titledTable('Software', columns, rows);
}

function tls(report: Report): Block[] {
  const columns: Column[] = [
    { name: 'Port', width: 26, kind: 'code' },
    { name: 'Grade', width: 9 },
    { name: 'Protocols', width: 20 },
    { name: 'Expires', width: 14 },
    { name: 'Why', width: 31 },
  ];
  const rows = report.tls.map((endpoint) => [
    formatEndpoint(endpoint),
    endpoint.grade ?? 'None',
    endpoint.protocols.map(({ version }) => version).join(', '),
    endpoint.certificate?.not_after.slice(0, 10) ?? '',
    endpoint.grade_reasons.join('; '),
  ]);
  return titledTable('TLS', columns, rows);
}

function buckets(report: Report): Block[] {
  const columns: Column[] = [
    { name: 'Bucket', width: 56, kind: 'code' },
    { name: 'Provider', width: 28 },
    { name: 'Access', width: 16 },
  ];
  const rows = report.buckets.map(({ url, provider, access }) => [url, provider, access.replace('_', ' ')]);
  return titledTable('Storage buckets', columns, rows);
}

function names({ subdomains }: Report): Block[] {
  const columns: Column[] = [
    { name: 'Name', width: 40, kind: 'code' },
    { name: 'Addresses', width: 42, kind: 'code' },
    { name: 'Found by', width: 18 },
  ];
  const rows = subdomains.map((found) => [found.name, destinationsOf(found), found.source ?? '']);
  return titledTable('Subdomains', columns, rows);
}
