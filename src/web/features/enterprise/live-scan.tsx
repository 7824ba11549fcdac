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
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { sentenceCase } from '../../support/format.js';
import { toast } from '../../support/toast.js';
import { useProject } from '../projects/current-project.js';

const PocDialog = ui.onDemand(async () => (await import('../retest/poc-dialog.js')).PocDialog);

const FINDINGS_SHOWN = 10;

const PHASE_TONES: Record<ScanPhase['status'], ui.DotTone> = {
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
    <ui.Loaded query={overview} what="the results">
      {({ findings, risk, analysis }) => {
        const seen = findings.filter(wasSeen).sort(worstFirst);
        const isRated = risk !== null && (risk.caveat === null || seen.length > 0);
        return (
          <ui.Section title="Results">
            <ui.Facts
              facts={{
                Risk: isRated
                  ? `${risk.overall_risk_score.toFixed(1)} of 10, ${risk.risk_level.toLowerCase()}`
                  : risk
                    ? 'Not rated: the results are incomplete'
                    : 'Nothing was tested',
                Critical: isRated && formatNumber(scan.finding_counts.critical),
                High: isRated && formatNumber(scan.finding_counts.high),
                Summary: analysis?.executive_summary ?? risk?.caveat,
                'Written by': analysis?.written_by,
              }}
            />
            <ul className="-mx-4 divide-y">
              {seen
                .slice(0, FINDINGS_SHOWN)
                .map(({ id, title, severity, location, cvss, exploit_available }) => (
                  <ui.ListRow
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
                        <ui.SeverityBadge severity={severity} />
                        {cvss !== null && <ui.Badge>CVSS {cvss}</ui.Badge>}
                        {exploit_available && <ui.Badge tone="danger">Exploit available</ui.Badge>}
                      </>
                    }
                    actions={
                      project.can_change && (
                        <ui.Button size="sm" onClick={() => setProvingId(id)}>
                          Generate PoC
                        </ui.Button>
                      )
                    }
                  >
                    {location}
                  </ui.ListRow>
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
          </ui.Section>
        );
      }}
    </ui.Loaded>
  );
}

export function LiveScan({ id }: { id: string }): ReactNode {
  const live = useCall('getLiveStatus', { id });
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
    }
    wasActive.current = isActive(status);
  }, [status, reason]);

  const more = status && (
    <ui.ButtonLink size="sm" to={isActive(status) ? `/scanner?scan=${id}` : `/results/${id}`}>
      {isActive(status) ? 'Full Log' : 'All Results'}
    </ui.ButtonLink>
  );
  return (
    <ui.Card
      title="Live Scan Progress"
      description={live.data?.target}
      actions={
        status && (
          <>
            <ui.ScanStatusBadge status={status} />
            {more}
          </>
        )
      }
    >
      <ui.Loaded query={live} what="the scan" failure="Failed to monitor scan progress">
        {(scan) => (
          <div className="flex flex-col gap-4">
            <ui.Meter label="Progress" value={scan.progress} />
            <ol aria-label="Phases" className="grid grid-cols-2 gap-2 md:grid-cols-5">
              {scan.phases.map((phase) => (
                <li key={phase.name} className="flex flex-col justify-between rounded-lg border p-2.5">
                  <p className="font-medium text-sm">{phase.name}</p>
                  <ui.StatusDot tone={PHASE_TONES[phase.status]}>{sentenceCase(phase.status)}</ui.StatusDot>
                </li>
              ))}
            </ol>
            {scan.reason && <ui.Alert tone="warning">{scan.reason}</ui.Alert>}
            {!isActive(scan.status) && <LiveResults scan={scan} />}
          </div>
        )}
      </ui.Loaded>
    </ui.Card>
  );
}
