import type { Report } from '../../../../shared/contracts/report.js';
import { plural, truncate } from '../../../../shared/support/text.js';
import { destinationsOf } from '../common/wording.js';
import type { SummarySection } from './section.js';

const MAX_ROWS = 50;
const MAX_VALUE_LENGTH = 100;

export function subdomains(report: Report): SummarySection {
  const live = report.subdomains.toSorted(
    (a, b) => Number(!a.addresses.length) - Number(!b.addresses.length),
  );
  const rows = live.map((found) => [found.name, truncate(destinationsOf(found), MAX_VALUE_LENGTH)]);
  return { title: 'Subdomains', columns: ['Name', 'Addresses'], ...firstRows(rows, 'name') };
}

export function dnsRecords({ dns_records }: Report): SummarySection {
  const rows = dns_records.map(({ name, type, value }) => [name, type, truncate(value, MAX_VALUE_LENGTH)]);
  return { title: 'DNS records', columns: ['Name', 'Type', 'Value'], ...firstRows(rows, 'record') };
}

export function publicRecords({ registrations, mail_policies, archived_urls }: Report): SummarySection {
  const rows = [
    ...registrations.map(({ subject, network, holder, registrar, expires_at }) => [
      subject,
      'Registration',
      [network, holder, registrar, expires_at && `expires ${expires_at.slice(0, 10)}`]
        .filter(Boolean)
        .join(', '),
    ]),
    ...mail_policies.flatMap(({ domain, spf, dmarc }) => [
      [domain, 'SPF', spf ?? 'none'],
      [domain, 'DMARC', dmarc ?? 'none'],
    ]),
  ].map((cells) => cells.map((cell) => truncate(cell, MAX_VALUE_LENGTH)));
  const section = { title: 'Public records', columns: ['Of', 'Entry', 'Value'], ...firstRows(rows, 'row') };
  if (archived_urls.length > 0)
    section.notes.push(`${plural(archived_urls.length, 'archived URL')}; "-f json" lists them.`);
  return section;
}

export function firstRows(rows: string[][], noun: string): Pick<SummarySection, 'rows' | 'notes'> {
  const rest = rows.length - MAX_ROWS;
  const notes = rest > 0 ? [`and ${plural(rest, `more ${noun}`)}; "-f json" lists them.`] : [];
  return { rows: rows.slice(0, MAX_ROWS), notes };
}
