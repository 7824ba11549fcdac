import { Bug, Gauge, Network, Server } from 'lucide-react';
import type { ReactNode } from 'react';
import { countBySeverity } from '../../../core/shared/catalogue/severities.js';
import { formatNumber, plural } from '../../../core/shared/catalogue/units.js';
import { isActive, isOutstanding, type ScanOverview, wasSeen } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { isConclusive, servicesOf, whyInconclusive } from './outcome.js';

const UNKNOWN = <span className="text-muted">Unknown</span>;

const LEVELS = {
  CRITICAL: { severity: 'critical', className: 'text-critical' },
  HIGH: { severity: 'high', className: 'text-high' },
  MEDIUM: { severity: 'medium', className: 'text-medium' },
  LOW: { severity: 'low', className: 'text-low' },
} as const;

function RiskLevel({ level }: { level: keyof typeof LEVELS }): ReactNode {
  const { severity, className } = LEVELS[level];
  return (
    <span className={`flex items-center gap-2 max-sm:text-xl max-sm:leading-8 sm:*:size-3.5 ${className}`}>
      <ui.SeverityMark severity={severity} />
      {level}
    </span>
  );
}

function RiskTile({ overview }: { overview: ScanOverview }): ReactNode {
  const { risk, scan, findings } = overview;
  const isSure = isConclusive(overview);
  const doubt = isActive(scan.status) ? 'the scan is not over' : 'the results are incomplete';
  if (!risk || (!isSure && !findings.some(isOutstanding))) {
    const note = risk || isActive(scan.status) ? `Not rated: ${doubt}` : 'Nothing was tested';
    return <ui.StatTile label="Risk Level" icon={Gauge} value={UNKNOWN} note={note} />;
  }
  const score = `${risk.overall_risk_score.toFixed(1)} out of 10`;
  return (
    <ui.StatTile
      label="Risk Level"
      icon={Gauge}
      value={<RiskLevel level={risk.risk_level} />}
      note={isSure ? score : `${score}, but ${doubt}`}
    />
  );
}

export function OverviewTiles({ overview }: { overview: ScanOverview }): ReactNode {
  const { findings, ports } = overview;
  const seen = findings.filter(wasSeen);
  const isSure = isConclusive(overview);
  const none = isSure ? 'In what was tested' : 'None seen, but not all was tested';
  const open = seen.filter(isOutstanding).length;
  const earlier = findings.length - seen.length;
  const breakdown = (
    <span className="flex flex-wrap gap-x-2.5">
      <ui.SeverityCounts counts={countBySeverity(seen)} />
      {open < seen.length && <span>{formatNumber(open)} still open</span>}
      {earlier > 0 && <span>+{formatNumber(earlier)} earlier</span>}
    </span>
  );

  const services = servicesOf(overview);
  const portDoubt = whyInconclusive(overview, 'port_scan');
  const ofPorts = (count: number): ReactNode =>
    ports.length === 0 && portDoubt ? UNKNOWN : formatNumber(count);
  const hosts = new Set([...overview.hosts, ...ports].map(({ host }) => host)).size;
  const portNote = overview.scan.kind === 'import' && ports.length > 0 ? undefined : portDoubt;

  return (
    <section aria-label="Scan Overview">
      <h2 className="mb-2 font-semibold">Scan Overview</h2>
      <ui.StatGrid>
        <ui.StatTile
          label="Vulnerabilities"
          icon={Bug}
          value={seen.length > 0 || isSure ? formatNumber(seen.length) : UNKNOWN}
          note={seen.length > 0 ? breakdown : none}
        />
        <ui.StatTile
          label="Open Ports"
          icon={Network}
          value={ofPorts(ports.length)}
          note={portNote ?? `On ${plural(hosts, 'host')}`}
        />
        <ui.StatTile
          label="Services"
          icon={Server}
          value={ofPorts(services.length)}
          note={
            [...new Set(services.map(({ service }) => service))].slice(0, 5).join(', ') ||
            (portNote ?? 'None recognised')
          }
        />
        <RiskTile overview={overview} />
      </ui.StatGrid>
    </section>
  );
}
