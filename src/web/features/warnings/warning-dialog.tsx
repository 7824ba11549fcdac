import type { ReactNode } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import {
  type ThreatAnalysis,
  WARNING_STATUSES,
  type WarningStatus,
} from '../../../core/shared/contracts/index.js';
import { useAction, useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { formatDateTime, sentenceCase, withDots } from '../../support/format.js';
import { nameOfWarningType } from './names.js';

const DECISIONS: Record<WarningStatus, string> = {
  open: 'Reopen',
  acknowledged: 'Acknowledge',
  resolved: 'Resolve',
};

function WarningDetails({
  threat,
  priority,
  reasons,
  recommendations,
  related_threats,
}: ThreatAnalysis): ReactNode {
  const { asset_id, affected_services, indicators, findings, handled_at, handled_by } = threat;
  return (
    <div className="flex flex-col gap-5">
      <div className="grid gap-5 sm:grid-cols-2">
        <ui.Section title="Asset">
          {asset_id ? (
            <ui.Facts
              facts={{
                Name: <ui.TextLink to={`/assets?asset=${asset_id}`}>{threat.asset_name}</ui.TextLink>,
                'IP address': threat.asset_ip,
                // A zero is left out, since the asset may never have been scanned.
                'Open findings': threat.open_findings > 0 && formatNumber(threat.open_findings),
              }}
            />
          ) : (
            <p className="text-muted">Its source named no host.</p>
          )}
        </ui.Section>
        <ui.Section title="Attack Details">
          <ui.Facts
            facts={{
              Vector: threat.attack_vector,
              Type: nameOfWarningType(threat.type),
              Source: threat.source,
              'First seen': formatDateTime(threat.first_seen_at),
              'Last seen':
                threat.occurrences > 1 &&
                `${formatDateTime(threat.timestamp)} (${formatNumber(threat.occurrences)} times)`,
              [sentenceCase(threat.status)]:
                handled_at && withDots(formatDateTime(handled_at), handled_by, threat.note),
            }}
          />
        </ui.Section>
      </div>
      {threat.description && (
        <ui.Section title="Description">
          <p className="wrap-anywhere whitespace-pre-wrap">{threat.description}</p>
        </ui.Section>
      )}
      {priority !== threat.severity && (
        <ui.Alert tone="warning" title={`Treat it as ${priority}`}>
          {reasons.join(' ')}
        </ui.Alert>
      )}
      {affected_services.length > 0 && (
        <ui.Section title="Affected Services">
          <ui.Chips items={affected_services} />
        </ui.Section>
      )}
      {indicators.length > 0 && (
        <ui.Section title="Indicators of Compromise">
          <ui.Chips items={indicators} />
        </ui.Section>
      )}
      <ui.Section title="Recommendations">
        <ol className="wrap-anywhere flex list-decimal flex-col gap-1 pl-5">
          {[...new Set(recommendations)].map((text) => (
            <li key={text}>{text}</li>
          ))}
        </ol>
      </ui.Section>
      {findings.length > 0 && (
        <ui.Section title="Findings on this asset">
          <ui.SeverityList items={findings} linkOf={(id) => `/security-findings?finding=${id}`} />
        </ui.Section>
      )}
      {related_threats.length > 0 && (
        <ui.Section title="Its other warnings">
          <ui.SeverityList items={related_threats} linkOf={(id) => `/security-warnings?warning=${id}`} />
        </ui.Section>
      )}
    </div>
  );
}

export function WarningDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const analysis = useCall('analyzeThreat', { threat_id: id });
  const handle = useAction('handleThreats', {
    refreshes: ['analyzeThreat', 'listThreats', 'listAssets'],
    failure: 'Failed to update the warning',
  });
  const threat = analysis.data?.threat;
  const choices = !threat
    ? []
    : threat.status === 'resolved'
      ? (['open'] as const)
      : WARNING_STATUSES.filter((status) => status !== threat.status);
  const marks = (
    <span className="flex min-h-5.5 gap-2">
      {threat && (
        <>
          <ui.SeverityBadge severity={threat.severity} />
          <ui.Badge>{sentenceCase(threat.status)}</ui.Badge>
        </>
      )}
    </span>
  );
  return (
    <ui.Dialog shape="lg" title={threat?.title ?? 'Warning'} description={marks} onClose={onClose}>
      <ui.Loaded query={analysis} what="the warning" rows={8}>
        {(loaded) => <WarningDetails {...loaded} />}
      </ui.Loaded>
      <ui.DialogFooter>
        <ui.Button onClick={onClose}>Close</ui.Button>
        {choices.map((status) => (
          <ui.Button
            key={status}
            variant={status === 'resolved' ? 'primary' : 'secondary'}
            disabled={handle.isPending}
            onClick={() => handle.mutate({ threats: [id], status })}
          >
            {DECISIONS[status]}
          </ui.Button>
        ))}
      </ui.DialogFooter>
    </ui.Dialog>
  );
}
