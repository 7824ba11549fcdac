import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber, plural } from '../../core/shared/catalogue/units.js';
import type { Asset, AssetRisk, AssetStatus, CallName } from '../../core/shared/contracts/index.js';
import { sentenceCase } from '../support/format.js';
import { Badge } from './badge.js';
import { type DotTone, StatusDot } from './list-row.js';
import { SeverityBadge } from './severity.js';
import { TimeAgo } from './time.js';

export const ASSET_CALLS: CallName[] = [
  'listAssets',
  'getAsset',
  'listAssetTags',
  'getStatistics',
  'listTargets',
  'listMonitoredAssets',
  'getAssetPerformance',
];

const STATUS_TONES: Record<AssetStatus, DotTone> = {
  online: 'success',
  warning: 'medium',
  offline: 'danger',
  unknown: 'neutral',
};

export function AssetStatusDot({ status }: { status: AssetStatus }): ReactNode {
  return <StatusDot tone={STATUS_TONES[status]}>{sentenceCase(status)}</StatusDot>;
}

export function RiskBadge({ risk }: { risk: AssetRisk }): ReactNode {
  return risk === 'unknown' ? <Badge>Not scanned</Badge> : <SeverityBadge severity={risk} />;
}

export function VulnerabilityCount({ asset: { vulnerabilities, risk_level } }: { asset: Asset }): ReactNode {
  if (risk_level === 'unknown') return <span className="text-muted">–</span>;
  // Few is not good if one of them is serious.
  const isSerious = risk_level === 'critical' || risk_level === 'high';
  const isNotable = vulnerabilities > 2 || risk_level === 'medium';
  const tone = vulnerabilities > 5 || isSerious ? 'danger' : isNotable ? 'medium' : 'success';
  return <Badge tone={tone}>{formatNumber(vulnerabilities)}</Badge>;
}

export function AlertBadge({ count }: { count: number }): ReactNode {
  return (
    count > 0 && (
      <Badge tone="danger" icon={TriangleAlert}>
        {count === 1 ? 'Alert' : plural(count, 'Alert')}
      </Badge>
    )
  );
}

export function LastSeen({ at }: { at: string | null }): ReactNode {
  return at ? <TimeAgo at={at} /> : 'Never';
}
