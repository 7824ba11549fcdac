import { type ReactNode, useState } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import { badgeOf, isActive, type ScanStatus } from '../../../core/shared/contracts/index.js';
import { type Connection, POLL_MS } from '../../api/follow-scan.js';
import * as ui from '../../components/index.js';
import { useSignedIn } from '../../session/guards.js';
import { LogView } from './log-view.js';
import { type ScanLog, textOf } from './scan-log.js';

const BADGE_TONES: Record<ScanStatus, ui.Tone> = {
  pending: 'warning',
  running: 'warning',
  completed: 'success',
  partial_success: 'medium',
  failed: 'danger',
  cancelled: 'danger',
};

const CONNECTIONS: Record<Connection, string> = {
  live: 'Live',
  polling: `Updated every ${POLL_MS / 1000} seconds`,
  lost: 'Failed to fetch scan status',
};

interface TerminalProps {
  log: ScanLog;
  status: ScanStatus;
  connection: Connection | undefined;
}

export function Terminal({ log, status, connection }: TerminalProps): ReactNode {
  const { site } = useSignedIn();
  const [showsUrls, setShowsUrls] = useState(true);
  const entries = showsUrls ? log.entries : log.highlights;
  const isLost = connection === 'lost';
  return (
    <section
      aria-label="Monitor"
      className="always-dark min-w-0 overflow-clip rounded-xl border bg-canvas text-ink"
    >
      <div className="flex items-center gap-3 border-b bg-surface py-1.5 pr-2 pl-4">
        <span role="status" className="flex font-mono">
          <ui.Badge tone={BADGE_TONES[status]}>{badgeOf(status)}</ui.Badge>
        </span>
        <span className="mr-auto truncate font-mono text-muted text-xs">Parapet v{site.version}</span>
        <ui.CopyButton label="Copy log" text={() => textOf(entries)} />
      </div>
      <LogView
        entries={entries}
        count={entries.length}
        prompt={status === 'pending' ? 'Queued. It starts when a worker is free.' : '>'}
      />
      <div className="flex flex-wrap items-center gap-x-4 border-t bg-surface px-4 py-2 text-muted text-xs">
        <ui.Checkbox label="Show URLs" checked={showsUrls} onCheckedChange={() => setShowsUrls(!showsUrls)} />
        <span className="ml-auto tabular-nums">{plural(entries.length, 'line')}</span>
        {connection && (isActive(status) || isLost) && (
          <span role="status" className={isLost ? 'text-danger' : 'text-success'}>
            {CONNECTIONS[connection]}
          </span>
        )}
      </div>
    </section>
  );
}
