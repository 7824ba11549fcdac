import { OPTIONAL_SECTIONS } from '../../../../shared/catalogue/report-sections.js';
import type { MailPolicy, Registration } from '../../../../shared/contracts/recon.js';
import type { Report } from '../../../../shared/contracts/report.js';
import { truncate } from '../../../../shared/support/text.js';
import type { Block, Section } from './blocks.js';
import { type ColumnsOf, titledTable } from './inventory.js';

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
  return { id: 'domains', title: OPTIONAL_SECTIONS.domains, blocks };
}

function records({ dns_records }: Report): Block[] {
  return titledTable('DNS records', dns_records, {
    Name: { width: 32, kind: 'code', cell: ({ name }) => name },
    Type: { width: 12, cell: ({ type }) => type },
    Value: { width: 56, kind: 'code', cell: ({ value }) => truncate(value, MAX_VALUE_LENGTH) },
  });
}

function bySubject(title: string, subjects: [subject: string, entries: LabelledValue[]][]): Block[] {
  const rows = subjects.flatMap(([subject, entries]) =>
    entries.flatMap(([name, value]) => (value ? { subject, name, value } : [])),
  );
  return titledTable(title, rows, {
    Of: { width: 26, kind: 'code', cell: ({ subject }) => subject },
    Entry: { width: 18, cell: ({ name }) => name },
    Value: { width: 56, cell: ({ value }) => truncate(value, MAX_VALUE_LENGTH) },
  });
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
  return titledTable('Security contacts', security_contacts, {
    File: { width: 46, kind: 'code', cell: ({ url }) => url },
    Contacts: { width: 40, kind: 'code', cell: ({ contacts }) => contacts.join(', ') },
    Expires: { width: 14, cell: ({ expires_at }) => expires_at?.slice(0, 10) },
  });
}

function archive({ archived_urls }: Report): Block[] {
  const columns: ColumnsOf<Report['archived_urls'][number]> = {
    URL: { width: 64, kind: 'code', cell: ({ url }) => truncate(url, MAX_VALUE_LENGTH) },
    Source: { width: 22, cell: ({ source }) => source },
    Captured: { width: 14, cell: ({ captured_at }) => captured_at?.slice(0, 10) },
  };
  return titledTable('Archived URLs', archived_urls, columns, ARCHIVED_URLS_SHOWN);
}
