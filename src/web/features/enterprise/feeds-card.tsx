import { CalendarClock, RotateCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { NVD_NOTICE } from '../../../core/shared/catalogue/index.js';
import { plural } from '../../../core/shared/catalogue/units.js';
import type { FeedSchedule, FeedStatus } from '../../../core/shared/contracts/index.js';
import { useAction, useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { useSignedIn } from '../../session/guards.js';
import { sentenceCase } from '../../support/format.js';
import { CronFields, describeCron } from '../schedules/cron-fields.js';

const STATE_TONES: Record<FeedStatus['state'], ui.Tone> = {
  built_in: 'neutral',
  missing: 'neutral',
  partial: 'medium',
  stale: 'warning',
  current: 'success',
};

interface RefreshDialogProps {
  schedule: FeedSchedule | null;
  onClose: () => void;
}

function RefreshDialog({ schedule, onClose }: RefreshDialogProps): ReactNode {
  const [isOn, setOn] = useState(true);
  const save = useAction('scheduleFeedRefresh', { refreshes: ['getFeedRefresh'], onSuccess: onClose });
  const submit = (field: (name: string) => string): void =>
    save.mutate({ schedule: isOn ? { cron: field('cron'), timezone: field('timezone').trim() } : null });
  return (
    <ui.FormDialog
      shape="md"
      title="Feed schedule"
      description="It holds for the whole server."
      submit="Save"
      action={save}
      onSubmit={submit}
      onClose={onClose}
    >
      <ui.Switch label="Refresh the feeds on a schedule" checked={isOn} onCheckedChange={setOn} />
      {isOn && <CronFields value={schedule} />}
    </ui.FormDialog>
  );
}

export function FeedsCard(): ReactNode {
  const isAdmin = useSignedIn().account.role === 'admin';
  const [isScheduling, setScheduling] = useState(false);
  const feeds = useCall('listFeeds', {});
  const refresh = useCall('getFeedRefresh', {}).data;
  const start = useAction('startFeedRefresh', {
    refreshes: ['getFeedRefresh'],
    failure: 'Failed to refresh the feeds',
  });
  const actions = isAdmin && refresh && (
    <>
      <ui.Button icon={CalendarClock} onClick={() => setScheduling(true)}>
        Set Schedule
      </ui.Button>
      <ui.Button
        icon={RotateCw}
        busy={start.isPending || refresh.is_running}
        onClick={() => start.mutate({})}
      >
        Refresh Now
      </ui.Button>
    </>
  );
  const description = refresh?.schedule
    ? `Refreshed: ${describeCron(refresh.schedule)}`
    : 'Refreshed only when an admin asks.';
  return (
    <ui.Card title="Vulnerability Feeds" description={description} actions={actions} flush>
      <ui.Loaded query={feeds} what="the feeds">
        {({ feeds }) => (
          <ul className="divide-y">
            {feeds.map(({ id, name, state, entries, updated_at, age_days, error }) => (
              <ui.ListRow
                key={id}
                title={name}
                badges={<ui.Badge tone={STATE_TONES[state]}>{sentenceCase(state)}</ui.Badge>}
                actions={
                  entries > 0 && (
                    <span className="text-muted text-xs">
                      {plural(entries, 'entry', 'entries')}
                      {updated_at && ` · ${updated_at.slice(0, 10)}`}
                      {age_days !== null && ` · ${plural(age_days, 'day')} old`}
                    </span>
                  )
                }
              >
                {error ? <p className="text-danger">{error}</p> : id === 'nvd' && entries > 0 && NVD_NOTICE}
              </ui.ListRow>
            ))}
          </ul>
        )}
      </ui.Loaded>
      {isScheduling && (
        <RefreshDialog schedule={refresh?.schedule ?? null} onClose={() => setScheduling(false)} />
      )}
    </ui.Card>
  );
}
