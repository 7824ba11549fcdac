import { Network } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  type AssetChange,
  type AssetDetail,
  OPEN_STATUSES,
  OWN_SOURCE,
} from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { sentenceCase } from '../../support/format.js';
import { liveMetricsOf, ServiceStatus, trafficOf } from '../monitoring/readings.js';

const FINDINGS_SHOWN = 10;

function Change({ change: { at, actor, field, value, scan_id } }: { change: AssetChange }): ReactNode {
  const name = field === 'ip' || field === 'os' ? field.toUpperCase() : sentenceCase(field);
  return (
    <li className="wrap-anywhere">
      {scan_id ? (
        <ui.TextLink to={`/results/${scan_id}`}>{name}</ui.TextLink>
      ) : (
        <span className="font-medium">{name}</span>
      )}
      {value && `: ${value}`}
      <p className="text-muted text-xs">
        {actor === OWN_SOURCE ? 'Parapet' : actor} · <ui.TimeAgo at={at} />
      </p>
    </li>
  );
}

export function AssetOverview({ asset }: { asset: AssetDetail }): ReactNode {
  const facts = {
    Target: asset.target,
    'IP address': asset.ip,
    'Known as': asset.known_as.length > 1 && asset.known_as.join(', '),
    Type: asset.type,
    System: asset.os,
    Location: asset.location,
    Owner: asset.owner,
    Criticality: sentenceCase(asset.criticality),
    Tags: asset.tags.length > 0 && <ui.Chips items={asset.tags} />,
    Source: asset.source,
    'Last seen': <ui.LastSeen at={asset.last_seen_at} />,
    'Last scanned': <ui.LastSeen at={asset.last_scanned_at} />,
  };
  return (
    <>
      <ui.Facts facts={facts} />
      <ui.Section title="History">
        <ul className="flex flex-col gap-2 border-l-2 pl-3">
          {asset.history.map((change) => (
            <Change key={`${change.at} ${change.field} ${change.scan_id}`} change={change} />
          ))}
        </ul>
      </ui.Section>
    </>
  );
}

export function AssetNetwork({ asset }: { asset: AssetDetail }): ReactNode {
  const state = useCall('getAssetPerformance', { id: asset.id }).data;
  const checks = state?.monitor?.services ?? [];
  const ports = [...new Set([...asset.services, ...checks].map(({ port }) => port))].sort((a, b) => a - b);
  return (
    <>
      <ui.Facts
        facts={{
          'Open ports': asset.services.map(({ port }) => port).join(', ') || 'None known',
          Traffic: trafficOf(liveMetricsOf(state)),
        }}
      />
      {ports.length === 0 ? (
        <ui.EmptyState
          icon={Network}
          title="No services are known"
          text="A scan with the port scan step finds them."
        />
      ) : (
        <ui.Table label="Services" columns={['Service', 'Port', 'Version', 'Status']}>
          {ports.map((port) => {
            const found = asset.services.find((service) => service.port === port);
            const check = checks.find((service) => service.port === port);
            return (
              <ui.Row key={port}>
                <ui.Td>{found?.service ?? check?.name}</ui.Td>
                <ui.Td className="tabular-nums">{port}</ui.Td>
                <ui.Td className="wrap-anywhere text-muted">
                  {[found?.product, found?.version].filter(Boolean).join(' ') || '–'}
                </ui.Td>
                <ui.Td>
                  {check ? (
                    <ServiceStatus check={check} />
                  ) : (
                    <ui.StatusDot tone="neutral">Open at its last scan</ui.StatusDot>
                  )}
                </ui.Td>
              </ui.Row>
            );
          })}
        </ui.Table>
      )}
    </>
  );
}

export function AssetSecurity({ asset }: { asset: AssetDetail }): ReactNode {
  const filter = { project: asset.project_id, asset_id: asset.id, status: [...OPEN_STATUSES] };
  const findings = useCall('listFindings', { ...filter, limit: FINDINGS_SHOWN });
  const warnings = useCall('listThreats', { asset: asset.id, limit: FINDINGS_SHOWN });
  const users = liveMetricsOf(useCall('getAssetPerformance', { id: asset.id }).data)?.logged_users;
  return (
    <>
      <ui.Section title="Open findings">
        <ui.SeverityCounts counts={asset.open_by_severity} />
        <ui.Loaded query={findings} what="the findings">
          {({ findings, total }) => (
            <>
              <ui.SeverityList items={findings} linkOf={(id) => `/security-findings?finding=${id}`} />
              {total === 0 && (
                <p className="text-muted">
                  {asset.last_scanned_at ? 'None is open.' : 'It has not been scanned.'}
                </p>
              )}
              {total > findings.length && (
                <ui.TextLink to={`/security-findings?asset_id=${asset.id}`}>All of its findings</ui.TextLink>
              )}
            </>
          )}
        </ui.Loaded>
      </ui.Section>
      <ui.Section title="Warnings">
        <ui.Loaded query={warnings} what="the warnings" rows={2}>
          {({ threats }) =>
            threats.length > 0 ? (
              <ui.SeverityList items={threats} linkOf={(id) => `/security-warnings?warning=${id}`} />
            ) : (
              <p className="text-muted">None is unresolved.</p>
            )
          }
        </ui.Loaded>
      </ui.Section>
      <ui.Section title="Logged-in users">
        {users?.length ? (
          <ui.Chips items={users} />
        ) : (
          <p className="text-muted">{users ? 'Nobody.' : 'No connector.'}</p>
        )}
      </ui.Section>
    </>
  );
}
