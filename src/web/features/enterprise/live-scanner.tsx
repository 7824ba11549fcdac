import { Play, RotateCw, Server } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import type { KnownTarget } from '../../../core/shared/contracts/index.js';
import { usePagedCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { withDots } from '../../support/format.js';
import { useQueryString } from '../../support/query.js';
import { toast, toastError } from '../../support/toast.js';
import { useProject } from '../projects/current-project.js';
import { useAuthorizedAction } from '../scan-start/use-authorized-action.js';
import { ProfileSelect } from '../schedules/schedule-dialog.js';
import { LiveScan } from './live-scan.js';

const PER_PAGE = 6;

function TargetTile({ target, action }: { target: KnownTarget; action: ReactNode }): ReactNode {
  const { name, ip, os, type, services, known_vulnerabilities, is_tested } = target;
  return (
    <li className="flex min-w-0 flex-col gap-2 rounded-lg border p-3 text-sm">
      <div>
        <p className="truncate font-medium" title={target.target}>
          {name}
        </p>
        <p className="truncate text-muted text-xs">{withDots(ip !== name && ip, type, os)}</p>
      </div>
      <ui.Chips items={services.slice(0, 6).map(({ service, port }) => `${service}:${port}`)} />
      <div className="mt-auto flex items-center justify-between gap-2">
        <span className="text-muted text-xs">
          {is_tested
            ? plural(known_vulnerabilities, 'known vulnerability', 'known vulnerabilities')
            : 'Not scanned'}
        </span>
        {action}
      </div>
    </li>
  );
}

export function LiveScanner(): ReactNode {
  const { project } = useProject();
  const [query, change] = useQueryString();
  const [{ search, page }, setView] = useState({ search: '', page: 1 });
  const [profile, setProfile] = useState('');
  const list = usePagedCall('listTargets', {
    project: project.id,
    search: search || undefined,
    page,
    limit: PER_PAGE,
  });
  const scan = useAuthorizedAction('scanAsset', {
    refreshes: ['listScans', 'getStatistics'],
    onSuccess({ id, target }) {
      toast({ title: `Scan started for ${target}` });
      change({ live: id });
    },
    onRefusal: (error) => toastError('Failed to start scan', error),
  });
  const liveId = query.get('live');
  const starterOf = ({ asset_id }: KnownTarget): ReactNode =>
    project.can_change && (
      <ui.Button
        size="sm"
        icon={Play}
        disabled={scan.isPending}
        onClick={() => scan.start({ id: asset_id, profile: profile || undefined })}
      >
        Start Scan
      </ui.Button>
    );

  return (
    <>
      <ui.Card
        title="Live Target Scanner"
        description="Scan one of your assets, and watch it here."
        actions={
          <ui.Button icon={RotateCw} onClick={() => list.refetch()}>
            Refresh Targets
          </ui.Button>
        }
        flush
      >
        <ui.Toolbar>
          <ui.SearchBox
            label="Search targets"
            value={search}
            onChange={(text) => setView({ search: text, page: 1 })}
          />
          <ProfileSelect
            aria-label="Scan profile"
            value={profile}
            onChange={({ target }) => setProfile(target.value)}
          />
        </ui.Toolbar>
        <ui.Loaded query={list} what="the targets" failure="Failed to load targets">
          {({ targets, ...paging }) => (
            <>
              {targets.length === 0 && (
                <ui.EmptyState
                  icon={Server}
                  title="No targets"
                  text="Every asset of this project is listed here."
                >
                  <ui.ButtonLink to="/assets">View Assets</ui.ButtonLink>
                </ui.EmptyState>
              )}
              <ul className="grid gap-3 px-4 pb-4 empty:hidden sm:grid-cols-2 xl:grid-cols-3">
                {targets.map((target) => (
                  <TargetTile key={target.asset_id} target={target} action={starterOf(target)} />
                ))}
              </ul>
              <ui.Pager {...paging} onPage={(next) => setView({ search, page: next })} />
            </>
          )}
        </ui.Loaded>
        {scan.confirmation}
      </ui.Card>
      {liveId && <LiveScan key={liveId} id={liveId} />}
    </>
  );
}
