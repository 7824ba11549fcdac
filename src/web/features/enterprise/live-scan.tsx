import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Link } from 'react-router-dom';
import { worstFirst } from '../../../core/shared/catalogue/severities.js';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import {
  isActive,
  type ScanEntry,
  type ScanPhase,
  type ScanStatus,
  wasSeen,
} from '../../../core/shared/contracts/index.js';
import { useCall, useRefresh } from '../../api/hooks.js';
import { Alert } from '../../components/alert.js';
import { Badge, ScanStatusBadge } from '../../components/badge.js';
import { Button, ButtonLink } from '../../components/button.js';
import { Card } from '../../components/card.js';
import { Meter } from '../../components/charts/meter.js';
import { Facts, Section } from '../../components/facts.js';
import { type DotTone, ListRow, StatusDot } from '../../components/list-row.js';
import { onDemand } from '../../components/on-demand.js';
import { SeverityBadge } from '../../components/severity.js';
import { Loaded } from '../../components/states.js';
import { sentenceCase } from '../../support/format.js';
import { toast } from '../../support/toast.js';
import { useProject } from '../projects/current-project.js';

const PocDialog = onDemand(async () => (await import('../retest/poc-dialog.js')).PocDialog);

const STATUS_POLL_MS = 3000;
const FINDINGS_SHOWN = 10;

const PHASE_TONES: Record<ScanPhase['status'], DotTone> = {
  pending: 'neutral',
  skipped: 'neutral',
  running: 'medium',
  partial: 'medium',
  completed: 'success',
  failed: 'danger',
};

function LiveResults({ scan }: { scan: ScanEntry }): ReactNode {
  const { project } = useProject();
  const [provingId, setProvingId] = useState<string>();
  const overview = useCall('getScanOverview', { id: scan.id });
  return (
    <Loaded query={overview} what="the results">
      {({ findings, risk, analysis }) => {
        const seen = findings.filter(wasSeen).sort(worstFirst);
        return (
          <Section title="Results">
            <Facts
              facts={{
                Risk: risk
                  ? `${risk.overall_risk_score.toFixed(1)} of 10, ${risk.risk_level.toLowerCase()}`
                  : 'Nothing was tested',
                Critical: formatNumber(scan.finding_counts.critical),
                High: formatNumber(scan.finding_counts.high),
                Summary: analysis?.executive_summary ?? risk?.caveat,
                'Written by': analysis?.written_by,
              }}
            />
            <ul className="-mx-4 divide-y">
              {seen
                .slice(0, FINDINGS_SHOWN)
                .map(({ id, title, severity, location, cvss, exploit_available }) => (
                  <ListRow
                    key={id}
                    title={
                      <Link
                        to={`/results/${scan.id}?finding=${id}`}
                        className="hover:text-accent hover:underline"
                      >
                        {title}
                      </Link>
                    }
                    badges={
                      <>
                        <SeverityBadge severity={severity} />
                        {cvss !== null && <Badge>CVSS {cvss}</Badge>}
                        {exploit_available && <Badge tone="danger">Exploit available</Badge>}
                      </>
                    }
                    actions={
                      project.can_change && (
                        <Button size="sm" onClick={() => setProvingId(id)}>
                          Generate PoC
                        </Button>
                      )
                    }
                  >
                    {location}
                  </ListRow>
                ))}
            </ul>
            {provingId && (
              <PocDialog
                project={scan.project_id}
                findingId={provingId}
                announces
                onClose={() => setProvingId(undefined)}
              />
            )}
          </Section>
        );
      }}
    </Loaded>
  );
}

export function LiveScan({ id }: { id: string }): ReactNode {
  const refresh = useRefresh();
  const live = useCall(
    'getLiveStatus',
    { id },
    { refetchInterval: ({ state: { data } }) => (data && !isActive(data.status) ? false : STATUS_POLL_MS) },
  );
  const { status, reason } = live.data ?? {};
  const wasActive = useRef(false);
  useEffect(() => {
    if (!status) return;
    if (wasActive.current && !isActive(status)) {
      const titles: Partial<Record<ScanStatus, string>> = {
        completed: 'Scan completed successfully',
        partial_success: 'Scan completed in part',
        cancelled: 'Scan cancelled',
      };
      toast({
        title: titles[status] ?? 'Scan failed',
        text: reason ?? undefined,
        destructive: status !== 'completed',
      });
      void refresh('listTargets', 'listScans', 'getStatistics');
    }
    wasActive.current = isActive(status);
  }, [status, reason, refresh]);

  const more = status && (
    <ButtonLink size="sm" to={isActive(status) ? `/scanner?scan=${id}` : `/results/${id}`}>
      {isActive(status) ? 'Full Log' : 'All Results'}
    </ButtonLink>
  );
  return (
    <Card
      title="Live Scan Progress"
      description={live.data?.target}
      actions={
        status && (
          <>
            <ScanStatusBadge status={status} />
            {more}
          </>
        )
      }
    >
      <Loaded query={live} what="the scan" failure="Failed to monitor scan progress">
        {(scan) => (
          <div className="flex flex-col gap-4">
            <Meter label="Progress" value={scan.progress} />
            <ol aria-label="Phases" className="grid grid-cols-2 gap-2 md:grid-cols-5">
              {scan.phases.map((phase) => (
                <li key={phase.name} className="flex flex-col justify-between rounded-lg border p-2.5">
                  <p className="font-medium text-sm">{phase.name}</p>
                  <StatusDot tone={PHASE_TONES[phase.status]}>{sentenceCase(phase.status)}</StatusDot>
                </li>
              ))}
            </ol>
            {scan.reason && <Alert tone="warning">{scan.reason}</Alert>}
            {!isActive(scan.status) && <LiveResults scan={scan} />}
          </div>
        )}
      </Loaded>
    </Card>
  );
}
