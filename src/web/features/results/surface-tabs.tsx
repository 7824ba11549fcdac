import type { ReactNode } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import type {
  ArchivedUrl,
  CrawledUrl,
  DetectedTechnology,
  Host,
  OpenPort,
  ScanOverview,
} from '../../../core/shared/contracts/index.js';
import { formatEndpoint } from '../../../core/shared/contracts/text.js';
import * as ui from '../../components/index.js';
import { ListCard, Mono } from './list-card.js';
import { NoneFound } from './none-found.js';
import { servicesOf } from './outcome.js';

type TabProps = { overview: ScanOverview };

const PORT_COLUMNS: ui.Column<OpenPort>[] = [
  { name: 'Host', cell: ({ host }) => <Mono>{host}</Mono> },
  {
    name: 'Port',
    className: 'w-26',
    cell: ({ port, protocol = 'tcp' }) => <Mono>{`${port}/${protocol}`}</Mono>,
  },
  { name: 'Service', className: 'w-24 sm:w-36', cell: ({ service }) => service },
  {
    name: 'Banner',
    className: 'w-2/5 text-muted max-md:hidden',
    cell: ({ banner }) => <Mono>{banner}</Mono>,
  },
];

const HOST_COLUMNS: ui.Column<Host>[] = [
  {
    name: 'Host',
    cell: ({ host, address, unreliable }) => (
      <>
        <Mono>{host === address ? host : `${host} (${address})`}</Mono>
        {unreliable && (
          <p className="text-warning text-xs">It accepts connections on any port, so one proves nothing.</p>
        )}
      </>
    ),
  },
  ...(['Open', 'Closed', 'Filtered', 'Untested'] as const).map((name) => ({
    name,
    className: `w-20 text-right tabular-nums sm:w-24 ${name === 'Closed' || name === 'Open' ? 'max-sm:hidden' : ''}`,
    cell: (host: Host) => formatNumber(host[name.toLowerCase() as Lowercase<typeof name>]),
  })),
];

const SERVICE_COLUMNS: ui.Column<OpenPort>[] = [
  { name: 'Port', cell: (port) => <Mono>{formatEndpoint(port)}</Mono> },
  { name: 'Service', className: 'w-20 sm:w-36', cell: ({ service }) => service },
  {
    name: 'Version',
    cell: ({ product, version }) => [product, version].filter(Boolean).join(' ') || 'Not told',
  },
  {
    name: 'Status',
    className: 'w-32 max-sm:hidden',
    cell: ({ tls }) => <ui.Badge>{tls ? 'Open, over TLS' : 'Open'}</ui.Badge>,
  },
];

const TECHNOLOGY_COLUMNS: ui.Column<DetectedTechnology>[] = [
  { name: 'Name', cell: ({ name, version }) => [name, version].filter(Boolean).join(' ') },
  { name: 'Place', cell: ({ place }) => <Mono>{place}</Mono> },
  {
    name: 'Shown by',
    className: 'w-2/5 text-muted max-md:hidden',
    cell: ({ proof }) => <Mono>{proof}</Mono>,
  },
];

const ARCHIVE_COLUMNS: ui.Column<ArchivedUrl>[] = [
  { name: 'URL', cell: ({ url }) => <Mono>{url}</Mono> },
  { name: 'Archive', className: 'w-36 text-muted max-md:hidden', cell: ({ source }) => source },
  { name: 'Captured', className: 'w-28', cell: ({ captured_at }) => captured_at?.slice(0, 10) },
];

const URL_COLUMNS: ui.Column<CrawledUrl>[] = [
  { name: 'Status', className: 'w-18', cell: ({ status }) => <Mono>{status ?? 'None'}</Mono> },
  { name: 'Method', className: 'w-18', cell: ({ method }) => <Mono>{method}</Mono> },
  { name: 'URL', cell: ({ url }) => <Mono>{url}</Mono> },
  {
    name: 'Parameters',
    className: 'w-44 text-muted max-lg:hidden',
    cell: ({ parameters }) => parameters.map(({ name }) => name).join(', '),
  },
  { name: 'Type', className: 'w-44 text-muted max-md:hidden', cell: ({ content_type }) => content_type },
];

const textOfPort = (port: OpenPort): string =>
  [formatEndpoint(port), port.service, port.product, port.version].join(' ');
const textOfHost = ({ host, address }: Host): string => `${host} ${address}`;
const textOfTechnology = ({ name, version, place }: DetectedTechnology): string =>
  [name, version, place].join(' ');
const textOfArchived = ({ url }: ArchivedUrl): string => url;
const textOfUrl = ({ status, method, url }: CrawledUrl): string => `${status} ${method} ${url}`;

export function PortsTab({ overview }: TabProps): ReactNode {
  const empty = <NoneFound overview={overview} step="port_scan" what="open ports" />;
  return (
    <div className="flex flex-col gap-4">
      <ListCard
        title="Open ports"
        items={overview.ports}
        columns={PORT_COLUMNS}
        textOf={textOfPort}
        empty={empty}
      />
      <ListCard
        title="How each host answered"
        items={overview.hosts}
        columns={HOST_COLUMNS}
        textOf={textOfHost}
      />
    </div>
  );
}

export function ServicesTab({ overview }: TabProps): ReactNode {
  return (
    <div className="flex flex-col gap-4">
      <ListCard
        title="Services"
        description="Recognised from what each port said, never from its number."
        items={servicesOf(overview)}
        columns={SERVICE_COLUMNS}
        textOf={textOfPort}
        empty={<NoneFound overview={overview} step="port_scan" what="services" />}
      />
      <ListCard
        title="Technologies"
        items={overview.technologies}
        columns={TECHNOLOGY_COLUMNS}
        textOf={textOfTechnology}
      />
    </div>
  );
}

export function UrlsTab({ overview }: TabProps): ReactNode {
  const empty = <NoneFound overview={overview} step="web_crawl" what="URLs" />;
  return (
    <div className="flex flex-col gap-4">
      <ListCard title="URLs" items={overview.urls} columns={URL_COLUMNS} textOf={textOfUrl} empty={empty} />
      <ListCard
        title="Archived URLs"
        description="What web archives once saw. They may be gone by now."
        items={overview.archived_urls}
        columns={ARCHIVE_COLUMNS}
        textOf={textOfArchived}
      />
    </div>
  );
}
