import { ShieldCheck, Volume2, VolumeX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import {
  SEVERITIES,
  type Severity,
  WARNING_STATUSES,
  WARNING_TYPES,
  type Warning,
} from '../../../core/shared/contracts/index.js';
import { POLL_MS, usePagedCall } from '../../api/hooks.js';
import { Button, TextLink } from '../../components/button.js';
import { Card, countIn, StatGrid, StatTile } from '../../components/card.js';
import { QuerySearch, QuerySelect, Toolbar } from '../../components/filters.js';
import { onDemand } from '../../components/on-demand.js';
import { BackToDashboard, Page } from '../../components/page.js';
import { SeverityBadge } from '../../components/severity.js';
import { EmptyState, Loaded } from '../../components/states.js';
import { Pager, Row, Table, Td } from '../../components/table.js';
import { TimeAgo } from '../../components/time.js';
import { sentenceCase } from '../../support/format.js';
import { chosenIn, pageIn, useQueryString } from '../../support/query.js';
import { readStored, store } from '../../support/storage.js';
import { useProject } from '../projects/current-project.js';
import { nameOfWarningType } from './names.js';
import { MUTED_KEY } from './use-warning-alerts.js';

const WarningDialog = onDemand(async () => (await import('./warning-dialog.js')).WarningDialog);

function SoundButton(): ReactNode {
  const [isMuted, setMuted] = useState(readStored(MUTED_KEY) === 'true');
  const toggle = (): void => {
    store(MUTED_KEY, String(!isMuted));
    setMuted(!isMuted);
  };
  return (
    <Button icon={isMuted ? VolumeX : Volume2} onClick={toggle}>
      {isMuted ? 'Unmute Alerts' : 'Mute Alerts'}
    </Button>
  );
}

interface WarningsTableProps {
  warnings: Warning[];
  onOpen: (id: string) => void;
}

function WarningsTable({ warnings, onOpen }: WarningsTableProps): ReactNode {
  return (
    <Table
      label="Warnings"
      className="border-t [&_:is(td,th)]:px-3"
      columns={[
        'Warning',
        ['Type', 'max-lg:hidden'],
        'Severity',
        ['Asset', 'max-md:hidden'],
        ['Attack Vector', 'max-xl:hidden'],
        ['Timestamp', 'max-lg:hidden'],
        ['Actions', 'text-right'],
      ]}
    >
      {warnings.map(({ id, title, status, source, occurrences, ...warning }) => (
        <Row key={id}>
          <Td className="w-full max-w-0">
            <p className="truncate font-medium" title={title}>
              {title}
            </p>
            <p className="truncate text-muted text-xs">
              {[
                status !== 'open' && sentenceCase(status),
                source,
                occurrences > 1 && `${formatNumber(occurrences)} times`,
              ]
                .filter(Boolean)
                .join(' · ')}
            </p>
          </Td>
          <Td className="whitespace-nowrap max-lg:hidden">{nameOfWarningType(warning.type)}</Td>
          <Td>
            <SeverityBadge severity={warning.severity} />
          </Td>
          <Td className="max-w-40 max-md:hidden">
            <p className="truncate">
              {warning.asset_id ? (
                <TextLink to={`/assets?asset=${warning.asset_id}`}>{warning.asset_name}</TextLink>
              ) : (
                '–'
              )}
            </p>
            {warning.asset_ip !== warning.asset_name && (
              <p className="truncate text-muted text-xs">{warning.asset_ip}</p>
            )}
          </Td>
          <Td className="max-w-36 truncate text-muted max-xl:hidden">{warning.attack_vector}</Td>
          <Td className="text-muted max-lg:hidden">
            <TimeAgo at={warning.timestamp} />
          </Td>
          <Td className="text-right">
            <Button size="sm" onClick={() => onOpen(id)}>
              Details
            </Button>
          </Td>
        </Row>
      ))}
    </Table>
  );
}

export default function WarningsPage(): ReactNode {
  const { project } = useProject();
  const [query, change] = useQueryString();
  const status = chosenIn(query, 'status', WARNING_STATUSES);
  const filter = {
    search: query.get('search') || undefined,
    severity: chosenIn(query, 'severity', SEVERITIES),
    type: chosenIn(query, 'type', WARNING_TYPES),
    status: status.length > 0 ? status : undefined,
  };
  const list = usePagedCall(
    'listThreats',
    { ...filter, project: project.id, page: pageIn(query) },
    { refetchInterval: POLL_MS },
  );
  const openId = query.get('warning');
  const totalOf = (counts: Record<Severity, number>): number =>
    Object.values(counts).reduce((sum, count) => sum + count);

  return (
    <Page
      title="Security Warnings"
      description={`Project ${project.name}`}
      actions={
        <>
          <BackToDashboard />
          <SoundButton />
        </>
      }
    >
      <StatGrid>
        <StatTile
          label="Total"
          value={countIn(list, ({ by_severity }) => totalOf(by_severity))}
          note="Not resolved"
        />
        {SEVERITIES.slice(0, 4).map((severity) => (
          <StatTile
            key={severity}
            label={sentenceCase(severity)}
            value={countIn(list, ({ by_severity }) => by_severity[severity])}
          />
        ))}
      </StatGrid>
      <Card flush>
        <Toolbar>
          <QuerySearch label="Search warnings" />
          <QuerySelect name="severity" label="Severity" all="All severities" options={SEVERITIES} />
          <QuerySelect
            name="type"
            label="Type"
            all="All types"
            options={WARNING_TYPES}
            nameOf={nameOfWarningType}
          />
          <QuerySelect name="status" label="Status" all="Not resolved" options={WARNING_STATUSES} />
        </Toolbar>
        <Loaded query={list} what="the warnings" failure="Failed to load security warnings" rows={8}>
          {({ threats, by_severity, ...paging }) => (
            <>
              {threats.length > 0 ? (
                <WarningsTable warnings={threats} onOpen={(warning) => change({ warning })} />
              ) : (
                <EmptyState
                  icon={ShieldCheck}
                  title="No security warnings found matching your criteria"
                  text={
                    totalOf(by_severity) === 0 &&
                    'Warnings come from SIEM alerts, and from what Parapet observes: a new open port, an asset that is down, a certificate near its end, a known exploited flaw.'
                  }
                />
              )}
              <Pager {...paging} />
            </>
          )}
        </Loaded>
      </Card>
      {openId && <WarningDialog id={openId} onClose={() => change({ warning: null })} />}
    </Page>
  );
}
