import type { ReactNode } from 'react';
import type {
  Bucket,
  DnsRecord,
  MailPolicy,
  Registration,
  ScanOverview,
  Subdomain,
} from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { ListCard, Mono } from './list-card.js';
import { NoneFound } from './none-found.js';

const SUBDOMAIN_COLUMNS: ui.Column<Subdomain>[] = [
  { name: 'Name', cell: ({ name }) => <Mono>{name}</Mono> },
  { name: 'Addresses', cell: ({ addresses }) => <Mono>{addresses.join(', ') || 'None known'}</Mono> },
  { name: 'Found by', className: 'w-40 text-muted max-md:hidden', cell: ({ source }) => source },
];

const RECORD_COLUMNS: ui.Column<DnsRecord>[] = [
  { name: 'Name', className: 'w-1/3', cell: ({ name }) => <Mono>{name}</Mono> },
  { name: 'Type', className: 'w-20', cell: ({ type }) => <Mono>{type}</Mono> },
  { name: 'Value', cell: ({ value }) => <Mono>{value}</Mono> },
];

const ACCESS_NAMES: Record<Bucket['access'], string> = {
  listable: 'Anyone can list it',
  unlisted: 'Cannot be listed',
  missing: 'Does not exist',
  not_tested: 'Not tested',
};

const BUCKET_COLUMNS: ui.Column<Bucket>[] = [
  { name: 'Bucket', cell: ({ url }) => <Mono>{url}</Mono> },
  { name: 'Provider', className: 'w-44 text-muted max-md:hidden', cell: ({ provider }) => provider },
  { name: 'Access', className: 'w-36', cell: ({ access }) => ACCESS_NAMES[access] },
];

const textOfSubdomain = ({ name, addresses }: Subdomain): string => [name, ...addresses].join(' ');
const textOfRecord = ({ name, type, value }: DnsRecord): string => `${name} ${type} ${value}`;
const textOfBucket = ({ url, provider }: Bucket): string => `${url} ${provider}`;

function MailCard({ policy }: { policy: MailPolicy }): ReactNode {
  const record = (text: string | null): ReactNode => (text ? <Mono>{text}</Mono> : 'None');
  const keys = policy.dkim.map(({ selector, algorithm, bits }) => `${selector} (${algorithm}, ${bits} bits)`);
  return (
    <ui.Card title={`Mail of ${policy.domain}`}>
      <ui.Facts
        facts={{
          Servers: record(policy.servers.join(', ')),
          SPF: record(policy.spf),
          DMARC: record(policy.dmarc),
          DKIM: keys.join(', ') || 'None under the usual selectors',
          'MTA-STS': record(policy.mta_sts),
        }}
      />
    </ui.Card>
  );
}

function RegistrationCard({ registration }: { registration: Registration }): ReactNode {
  return (
    <ui.Card title={`Registration of ${registration.subject}`}>
      <ui.Facts
        facts={{
          Network: registration.network,
          Registrar: registration.registrar,
          Holder: registration.holder,
          'Abuse contact': registration.abuse_contact,
          Registered: registration.registered_at?.slice(0, 10),
          Expires: registration.expires_at?.slice(0, 10),
          Status: registration.status.join(', '),
          'Name servers': registration.name_servers.join(', '),
        }}
      />
    </ui.Card>
  );
}

/** The target's names, and what else reconnaissance learnt of them. */
export function SubdomainsTab({ overview }: { overview: ScanOverview }): ReactNode {
  return (
    <div className="flex flex-col gap-4">
      <ListCard
        title="Subdomains"
        items={overview.subdomains}
        columns={SUBDOMAIN_COLUMNS}
        textOf={textOfSubdomain}
        empty={<NoneFound overview={overview} step="subdomain_scan" what="subdomains" />}
      />
      <ListCard
        title="DNS records"
        items={overview.dns_records}
        columns={RECORD_COLUMNS}
        textOf={textOfRecord}
      />
      <ListCard
        title="Storage buckets"
        items={overview.buckets}
        columns={BUCKET_COLUMNS}
        textOf={textOfBucket}
      />
      <div className="grid grid-cols-1 gap-4 empty:hidden lg:grid-cols-2">
        {overview.mail_policies.map((policy) => (
          <MailCard key={policy.domain} policy={policy} />
        ))}
        {overview.registrations.map((registration) => (
          <RegistrationCard key={registration.subject} registration={registration} />
        ))}
      </div>
    </div>
  );
}
