import { type ReactNode, useState } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import {
  isActive,
  isAllowable,
  type ScanEntry,
  type ScanOverview,
  type Withheld,
} from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { AllowDialog } from './allow-dialog.js';
import { MatchesCard, Mono, useMatching } from './list-card.js';

const requestOf = ({ method, url }: Withheld): string => `${method} ${url}`;
const textOf = (request: Withheld): string =>
  [requestOf(request), ...request.fields, request.reason].join(' ');

function Reason({ request }: { request: Withheld }): ReactNode {
  return (
    <>
      {request.reason}
      {!isAllowable(request) && <p className="font-medium text-xs">Cannot be allowed</p>}
    </>
  );
}

const COLUMNS: ui.Column<Withheld>[] = [
  {
    name: 'Request and fields',
    cell: (request) => (
      <>
        <Mono>{requestOf(request)}</Mono>
        <p className="line-clamp-3 text-muted text-xs">{request.fields.join(', ')}</p>
        <div className="md:hidden">
          <Reason request={request} />
        </div>
      </>
    ),
  },
  { name: 'Reason', className: 'w-96 max-md:hidden', cell: (request) => <Reason request={request} /> },
];

interface WithheldTabProps {
  scan: ScanEntry;
  overview: ScanOverview;
  canChange: boolean;
}

export function WithheldTab({ scan, overview: { withheld }, canChange }: WithheldTabProps): ReactNode {
  const [search, setSearch] = useState('');
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const [isAsking, setAsking] = useState(false);
  const shown = useMatching(withheld, search, textOf);
  const chosen = withheld.filter(({ id }) => ticked.has(id));
  const canAllow = canChange && scan.kind === 'scan';

  const tickBox = (label: string, requests: readonly Withheld[]): ReactNode => {
    const ids = requests.filter(isAllowable).map(({ id }) => id);
    const count = ids.filter((id) => ticked.has(id)).length;
    const toggle = (): void => {
      const next = new Set(ticked);
      for (const id of ids) next[count === ids.length ? 'delete' : 'add'](id);
      setTicked(next);
    };
    return (
      <ui.Checkbox
        aria-label={label}
        disabled={ids.length === 0}
        checked={count > 0 && (count === ids.length || 'indeterminate')}
        onCheckedChange={toggle}
      />
    );
  };
  const ticks: ui.Column<Withheld> = {
    name: 'Tick',
    className: 'w-10',
    head: tickBox('Tick all shown', shown),
    cell: (request) => tickBox([requestOf(request), ...request.fields].join(' '), [request]),
  };
  const advice = isActive(scan.status)
    ? 'They can be tested once the scan has ended.'
    : 'Tick those that this scan should test.';

  return (
    <MatchesCard
      title="Withheld requests"
      description={`They may change data, so they were not sent. ${canAllow ? advice : ''}`}
      items={shown}
      columns={canAllow ? [ticks, ...COLUMNS] : COLUMNS}
      rowHeight={57}
    >
      <ui.SearchBox label="Search this list" value={search} onChange={setSearch} />
      {canAllow && (
        <ui.Button
          variant="primary"
          disabled={chosen.length === 0 || isActive(scan.status)}
          onClick={() => setAsking(true)}
        >
          Test Ticked{chosen.length > 0 && ` (${formatNumber(chosen.length)})`}
        </ui.Button>
      )}
      {isAsking && <AllowDialog scan={scan} chosen={chosen} onClose={() => setAsking(false)} />}
    </MatchesCard>
  );
}
