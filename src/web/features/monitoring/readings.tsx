import { TrendingDown, TrendingUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatDuration, plural } from '../../../core/shared/catalogue/units.js';
import type { AssetState, Metrics, ServiceCheck } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { sentenceCase } from '../../support/format.js';

const BARS = [
  { key: 'cpu_usage', label: 'CPU', baseline: 50 },
  { key: 'memory_usage', label: 'Memory', baseline: 60 },
  { key: 'disk_usage', label: 'Disk', baseline: undefined },
] as const;

/** The connector's current metrics. Stale ones are left out. */
export function liveMetricsOf(state: AssetState | undefined): Metrics | undefined {
  return (state?.connector && !state.connector.is_stale && state.connector.metrics) || undefined;
}

export function trafficOf(metrics: Metrics | undefined): string {
  if (!metrics) return 'No connector';
  const rate = (bytes: number | null): string => (bytes === null ? '–' : (bytes / 1e6).toFixed(2));
  return `${rate(metrics.network_in)} MB/s in, ${rate(metrics.network_out)} MB/s out`;
}

export function formatMilliseconds(value: number): string {
  return `${value.toFixed(value < 10 ? 1 : 0)} ms`;
}

function Trend({ value, baseline }: { value: number; baseline: number }): ReactNode {
  if (value > baseline * 1.2)
    return <TrendingUp role="img" aria-label={`Above ${baseline}%`} className="size-3.5 text-danger" />;
  return (
    value < baseline * 0.8 && (
      <TrendingDown role="img" aria-label={`Below ${baseline}%`} className="size-3.5 text-success" />
    )
  );
}

/** An asset's current readings, from monitoring and from its connector. */
export function Readings({ state }: { state: AssetState }): ReactNode {
  const { monitor, connector } = state;
  const metrics = liveMetricsOf(state);
  const absent = connector ? (metrics ? 'not reported' : 'connector is silent') : 'no connector';
  const uptime = metrics?.uptime ?? null;
  const response = monitor?.is_stale ? null : (monitor?.response_ms ?? null);
  return (
    <div className="flex flex-col gap-3 text-sm">
      {BARS.map(({ key, label, baseline }) => {
        const value = metrics?.[key] ?? null;
        return (
          <div key={key} className="flex flex-col gap-1">
            <p className="flex items-center gap-1.5">
              <span className="mr-auto text-muted">{label}</span>
              {value !== null && baseline && <Trend value={value} baseline={baseline} />}
              {value === null ? (
                <span className="text-muted text-xs">{absent}</span>
              ) : (
                <span className="tabular-nums">{Math.round(value)}%</span>
              )}
            </p>
            {value === null ? (
              <span className="h-1.5 rounded-full bg-subtle" />
            ) : (
              <ui.LoadMeter label={label} value={value} />
            )}
          </div>
        );
      })}
      <ui.Facts
        facts={{
          Network: metrics ? trafficOf(metrics) : absent,
          Uptime:
            uptime === null
              ? absent
              : uptime >= 172_800
                ? plural(Math.floor(uptime / 86_400), 'day')
                : formatDuration(1000 * uptime),
          Response: response === null ? (monitor ? '–' : 'not monitored') : formatMilliseconds(response),
          Checked: monitor && (monitor.checked_at ? <ui.TimeAgo at={monitor.checked_at} /> : 'Not yet'),
        }}
      />
      {monitor?.pause && (
        <ui.Alert tone="warning" title="Monitoring is paused">
          {monitor.pause}
        </ui.Alert>
      )}
      <div className="flex flex-wrap gap-1 empty:hidden">
        {monitor?.services.map(({ name, port, status }) => (
          <ui.Badge key={port} tone={monitor.is_stale ? 'neutral' : SERVICE_TONES[status]}>
            {name}:{port}
            {status !== 'running' && ` ${status}`}
          </ui.Badge>
        ))}
      </div>
    </div>
  );
}

const SERVICE_TONES = { running: 'success', stopped: 'danger', unknown: 'neutral' } as const;

interface ServiceStatusProps {
  check: ServiceCheck;
}

export function ServiceStatus({ check: { status, response_ms, reason } }: ServiceStatusProps): ReactNode {
  return (
    <span title={reason ?? undefined}>
      <ui.StatusDot tone={SERVICE_TONES[status]}>
        {sentenceCase(status)}
        {response_ms !== null && `, ${formatMilliseconds(response_ms)}`}
      </ui.StatusDot>
    </span>
  );
}
