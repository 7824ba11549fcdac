import type { Report } from '../../../shared/contracts/report.js';
import { groupBy } from '../../../shared/support/group.js';
import { listSome } from '../../../shared/support/text.js';
import type { Section } from './summary.js';
import { firstRows } from './summary-of-domains.js';

const MAX_AT_A_PLACE = 12;

export function technologies(report: Report): Section {
  const rows = [...groupBy(report.technologies, ({ place }) => place)].map(([place, found]) => {
    const names = found.map(({ name, version }) => (version ? `${name} ${version}` : name));
    return [place, listSome(names, MAX_AT_A_PLACE)];
  });
  return { title: 'Technologies', columns: ['Place', 'Products'], ...firstRows(rows, 'place') };
}

export function buckets(report: Report): Section {
  const rows = report.buckets.map(({ url, provider, access }) => [url, provider, access.replace('_', ' ')]);
  return {
    title: 'Storage buckets',
    columns: ['Bucket', 'Provider', 'Access'],
    ...firstRows(rows, 'bucket'),
  };
}
