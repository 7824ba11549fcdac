import type { ReactNode } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import {
  type ThreatAnalysis,
  WARNING_STATUSES,
  type WarningStatus,
} from '../../../core/shared/contracts/index.js';
import { useAction, useCall } from '../../api/hooks.js';
import { Alert } from '../../components/alert.js';
import { Badge } from '../../components/badge.js';
import { Button, TextLink } from '../../components/button.js';
import { Dialog, DialogFooter } from '../../components/dialog.js';
import { Facts, Section } from '../../components/facts.js';
import { Chips } from '../../components/list-row.js';
import { SeverityBadge } from '../../components/severity.js';
import { SeverityList } from '../../components/severity-list.js';
import { Loaded } from '../../components/states.js';
import { formatDateTime, sentenceCase } from '../../support/format.js';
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
        <Section title="Asset">
          {asset_id ? (
            <Facts
              facts={{
                Name: <TextLink to={`/assets?asset=${asset_id}`}>{threat.asset_name}</TextLink>,
                'IP address': threat.asset_ip,
                'Open findings': formatNumber(threat.open_findings),
              }}
            />
          ) : (
            <p className="text-muted">Its source named no host.</p>
          )}
        </Section>
        <Section title="Attack Details">
          <Facts
            facts={{
              Vector: threat.attack_vector,
              Type: nameOfWarningType(threat.type),
              Source: threat.source,
              'First seen': formatDateTime(threat.first_seen_at),
              'Last seen':
                threat.occurrences > 1 &&
                `${formatDateTime(threat.timestamp)} (${formatNumber(threat.occurrences)} times)`,
              [sentenceCase(threat.status)]:
                handled_at &&
                [formatDateTime(handled_at), handled_by, threat.note].filter(Boolean).join(' · '),
            }}
          />
        </Section>
      </div>
      {threat.description && (
        <Section title="Description">
          <p className="wrap-anywhere whitespace-pre-wrap">{threat.description}</p>
        </Section>
      )}
      {priority !== threat.severity && (
        <Alert tone="warning" title={`Treat it as ${priority}`}>
          {reasons.join(' ')}
        </Alert>
      )}
      {affected_services.length > 0 && (
        <Section title="Affected Services">
          <Chips items={affected_services} />
        </Section>
      )}
      {indicators.length > 0 && (
        <Section title="Indicators of Compromise">
          <Chips items={indicators} />
        </Section>
      )}
      <Section title="Recommendations">
        <ol className="wrap-anywhere flex list-decimal flex-col gap-1 pl-5">
          {[...new Set(recommendations)].map((text) => (
            <li key={text}>{text}</li>
          ))}
        </ol>
      </Section>
      {findings.length > 0 && (
        <Section title="Findings on this asset">
          <SeverityList items={findings} linkOf={(id) => `/security-findings?finding=${id}`} />
        </Section>
      )}
      {related_threats.length > 0 && (
        <Section title="Its other warnings">
          <SeverityList items={related_threats} linkOf={(id) => `/security-warnings?warning=${id}`} />
        </Section>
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
          <SeverityBadge severity={threat.severity} />
          <Badge>{sentenceCase(threat.status)}</Badge>
        </>
      )}
    </span>
  );
  return (
    <Dialog shape="lg" title={threat?.title ?? 'Warning'} description={marks} onClose={onClose}>
      <Loaded query={analysis} what="the warning" rows={8}>
        {(loaded) => <WarningDetails {...loaded} />}
      </Loaded>
      <DialogFooter>
        <Button onClick={onClose}>Close</Button>
        {choices.map((status) => (
          <Button
            key={status}
            variant={status === 'resolved' ? 'primary' : 'secondary'}
            disabled={handle.isPending}
            onClick={() => handle.mutate({ threats: [id], status })}
          >
            {DECISIONS[status]}
          </Button>
        ))}
      </DialogFooter>
    </Dialog>
  );
}
