import { gapInData, STARTER_SET, UPDATE_ADVICE } from '../../../../shared/catalogue/feeds.js';
import type { Report } from '../../../../shared/contracts/report.js';
import { groupBy } from '../../../../shared/support/group.js';
import { listSome } from '../../../../shared/support/text.js';
import { asOf } from '../common/statements.js';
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

/** Empty unless a version was matched against data that is missing or old. */
export function vulnerabilityData({ scan, advisories, technologies }: Report): SummarySection {
  const wasMatched = advisories.some(({ name }) => name === STARTER_SET);
  const kinds = technologies
    .filter(({ version }) => wasMatched && version !== null)
    .map(({ category }) => (category === 'library' ? 'JavaScript libraries' : 'server software'));
  const gaps = [...new Set(kinds)].flatMap((kind) => gapInData(advisories, kind, asOf(scan)) ?? []);
  const notes = gaps.length > 0 ? [...gaps.map((gap) => `${gap}.`), UPDATE_ADVICE] : [];
  return { title: 'Vulnerability data', columns: [], rows: [], notes };
}

export function buckets(report: Report): SummarySection {
  const rows = report.buckets.map(({ url, provider, access }) => [url, provider, access.replace('_', ' ')]);
  return {
    title: 'Storage buckets',
    columns: ['Bucket', 'Provider', 'Access'],
    ...firstRows(rows, 'bucket'),
  };
}
