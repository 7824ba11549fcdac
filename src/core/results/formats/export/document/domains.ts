import type { MailPolicy, Registration } from '../../../../shared/contracts/recon.js';
import type { Report } from '../../../../shared/contracts/report.js';
import { truncate } from '../../../../shared/support/text.js';
import type { Block, Column, Section } from './blocks.js';
import { titledTable } from './inventory.js';

const ARCHIVED_URLS_SHOWN = 200;
const MAX_VALUE_LENGTH = 500;

type LabelledValue = [name: string, value: string | null | undefined];

export function domainSection(report: Report): Section {
  const blocks = [
    ...records(report),
    ...bySubject(
      'Mail policies',
      report.mail_policies.map((policy) => [policy.domain, mailEntries(policy)]),
    ),
    ...bySubject(
      'Registration',
      report.registrations.map((one) => [one.subject, registrationEntries(one)]),
    ),
    ...contacts(report),
    ...archive(report),
  ];
  return { id: 'domains', title: 'Domains', blocks };
}

function records({ dns_records }: Report): Block[] {
  const columns: Column[] = [
    { name: 'Name', width: 32, kind: 'code' },
    { name: 'Type', width: 12 },
    { name: 'Value', width: 56, kind: 'code' },
  ];
  const rows = dns_records.map(({ name, type, value }) => [name, type, truncate(value, MAX_VALUE_LENGTH)]);
  return titledTable('DNS records', columns, rows);
}

function bySubject(title: string, subjects: [subject: string, entries: LabelledValue[]][]): Block[] {
  const columns: Column[] = [
    { name: 'Of', width: 26, kind: 'code' },
    { name: 'Entry', width: 18 },
    { name: 'Value', width: 56 },
  ];
  const rows = subjects.flatMap(([subject, entries]) =>
    entries.flatMap(([name, value]) => (value ? [[subject, name, truncate(value, MAX_VALUE_LENGTH)]] : [])),
  );
  return titledTable(title, columns, rows);
}

function mailEntries(policy: MailPolicy): LabelledValue[] {
  const keys = policy.dkim.map(({ selector, algorithm, bits }) => `${selector} (${algorithm}, ${bits} bits)`);
  return [
    ['Mail servers', policy.servers.join(', ') || 'None'],
    ['SPF', policy.spf ?? 'None'],
    ['SPF look-ups', policy.spf_lookups?.toString()],
    ['DMARC', policy.dmarc ?? 'None'],
    ['DKIM', keys.join(', ') || 'None under the usual selectors'],
    ['MTA-STS', policy.mta_sts ?? 'None'],
    ['TLS reports', policy.tls_reporting ?? 'None'],
  ];
}

function registrationEntries(registration: Registration): LabelledValue[] {
  return [
    ['Network', registration.network],
    ['Holder', registration.holder],
    ['Registrar', registration.registrar],
    ['Registered', registration.registered_at?.slice(0, 10)],
    ['Expires', registration.expires_at?.slice(0, 10)],
    ['Status', registration.status.join(', ')],
    ['Name servers', registration.name_servers.join(', ')],
    ['Abuse contact', registration.abuse_contact],
  ];
}

function contacts({ security_contacts }: Report): Block[] {
  const columns: Column[] = [
    { name: 'File', width: 46, kind: 'code' },
    { name: 'Contacts', width: 40, kind: 'code' },
    { name: 'Expires', width: 14 },
  ];
  const rows = security_contacts.map((file) => [
    file.url,
    file.contacts.join(', '),
    file.expires_at?.slice(0, 10) ?? '',
  ]);
  return titledTable('Security contacts', columns, rows);
}

function archive({ archived_urls }: Report): Block[] {
  const columns: Column[] = [
    { name: 'URL', width: 64, kind: 'code' },
    { name: 'Source', width: 22 },
    { name: 'Captured', width: 14 },
  ];
  const rows = archived_urls.map(({ url, source, captured_at }) => [
    truncate(url, MAX_VALUE_LENGTH),
    source,
    captured_at?.slice(0, 10) ?? '',
  ]);
  return titledTable('Archived URLs', columns, rows, ARCHIVED_URLS_SHOWN);
}
