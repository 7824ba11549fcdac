import type { Report } from '../../../../shared/contracts/report.js';
import { groupBy } from '../../../../shared/support/group.js';
import { listSome } from '../../../../shared/support/text.js';
import { firstRows } from './domains.js';
import type { SummarySection } from './section.js';

const MAX_PER_PLACE = 12;

export function technologies(report: Report): SummarySection {
  const rows = [...groupBy(report.technologies, ({ place }) => place)].map(([place, found]) => {
    const names = found.map(({ name, version }) => (version ? `${name} ${version}` : name));
    return [place, listSome(names, MAX_PER_PLACE)];
  });
  return { title: 'Technologies', columns: ['Place', 'Products'], ...firstRows(rows, 'place') };
}

export function buckets(report: Report): SummarySection {
  const rows = report.buckets.map(({ url, provider, access }) => [url, provider, access.replace('_', ' ')]);
  return {
    title: 'Storage buckets',
    columns: ['Bucket', 'Provider', 'Access'],
    ...firstRows(rows, 'bucket'),
  };
}
