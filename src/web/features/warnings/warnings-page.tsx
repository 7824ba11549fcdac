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
import { usePagedCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { sentenceCase, withDots } from '../../support/format.js';
import { chosenIn, pageIn, useQueryString } from '../../support/query.js';
import { readStored, store } from '../../support/storage.js';
import { useProject } from '../projects/current-project.js';
import { nameOfWarningType } from './names.js';
import { MUTED_KEY } from './use-warning-alerts.js';

const WarningDialog = ui.onDemand(async () => (await import('./warning-dialog.js')).WarningDialog);

function SoundButton(): ReactNode {
  const [isMuted, setMuted] = useState(readStored(MUTED_KEY) === 'true');
  const toggle = (): void => {
    store(MUTED_KEY, String(!isMuted));
    setMuted(!isMuted);
  };
  return (
    <ui.Button icon={isMuted ? VolumeX : Volume2} onClick={toggle}>
      {isMuted ? 'Unmute Alerts' : 'Mute Alerts'}
    </ui.Button>
  );
}

interface WarningsTableProps {
  warnings: Warning[];
  onOpen: (id: string) => void;
}

function WarningsTable({ warnings, onOpen }: WarningsTableProps): ReactNode {
  return (
    <ui.Table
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
        <ui.Row key={id}>
          <ui.Td className="w-full max-w-0">
            <p className="truncate font-medium" title={title}>
              {title}
            </p>
            <p className="truncate text-muted text-xs">
              {withDots(
                status !== 'open' && sentenceCase(status),
                source,
                occurrences > 1 && `${formatNumber(occurrences)} times`,
              )}
            </p>
          </ui.Td>
          <ui.Td className="whitespace-nowrap max-lg:hidden">{nameOfWarningType(warning.type)}</ui.Td>
          <ui.Td>
            <ui.SeverityBadge severity={warning.severity} />
          </ui.Td>
          <ui.Td className="max-w-40 max-md:hidden">
            <p className="truncate">
              {warning.asset_id ? (
                <ui.TextLink to={`/assets?asset=${warning.asset_id}`}>{warning.asset_name}</ui.TextLink>
              ) : (
                '–'
              )}
            </p>
            {warning.asset_ip !== warning.asset_name && (
              <p className="truncate text-muted text-xs">{warning.asset_ip}</p>
            )}
          </ui.Td>
          <ui.Td className="max-w-36 truncate text-muted max-xl:hidden">{warning.attack_vector}</ui.Td>
          <ui.Td className="text-muted max-lg:hidden">
            <ui.TimeAgo at={warning.timestamp} />
          </ui.Td>
          <ui.Td className="text-right">
            <ui.Button size="sm" onClick={() => onOpen(id)}>
              Details
            </ui.Button>
          </ui.Td>
        </ui.Row>
      ))}
    </ui.Table>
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
  const list = usePagedCall('listThreats', { ...filter, project: project.id, page: pageIn(query) });
  const openId = query.get('warning');
  const totalOf = (counts: Record<Severity, number>): number =>
    Object.values(counts).reduce((sum, count) => sum + count);

  return (
    <ui.Page
      title="Security Warnings"
      description={`Project ${project.name}`}
      actions={
        <>
          <ui.BackToDashboard />
          <SoundButton />
        </>
      }
    >
      <ui.StatGrid>
        <ui.StatTile
          label="Total"
          value={ui.countIn(list, ({ by_severity }) => totalOf(by_severity))}
          note="Not resolved"
        />
        {SEVERITIES.slice(0, 4).map((severity) => (
          <ui.StatTile
            key={severity}
            label={sentenceCase(severity)}
            value={ui.countIn(list, ({ by_severity }) => by_severity[severity])}
          />
        ))}
      </ui.StatGrid>
      <ui.Card flush>
        <ui.Toolbar>
          <ui.QuerySearch label="Search warnings" />
          <ui.QuerySelect name="severity" label="Severity" all="All severities" options={SEVERITIES} />
          <ui.QuerySelect
            name="type"
            label="Type"
            all="All types"
            options={WARNING_TYPES}
            nameOf={nameOfWarningType}
          />
          <ui.QuerySelect name="status" label="Status" all="Not resolved" options={WARNING_STATUSES} />
        </ui.Toolbar>
        <ui.Loaded query={list} what="the warnings" failure="Failed to load security warnings" rows={8}>
          {({ threats, by_severity, ...paging }) => (
            <>
              {threats.length > 0 ? (
                <WarningsTable warnings={threats} onOpen={(warning) => change({ warning })} />
              ) : (
                <ui.EmptyState
                  icon={ShieldCheck}
                  title="No security warnings found matching your criteria"
                  text={
                    totalOf(by_severity) === 0 &&
                    'Warnings come from SIEM alerts, and from what Parapet observes: a new open port, an asset that is down, a certificate near its end, a known exploited flaw.'
                  }
                />
              )}
              <ui.Pager {...paging} />
            </>
          )}
        </ui.Loaded>
      </ui.Card>
      {openId && <WarningDialog id={openId} onClose={() => change({ warning: null })} />}
    </ui.Page>
  );
}
