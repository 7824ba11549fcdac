import { CalendarClock, Pause, Pencil, Play, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { inDashboardWords } from '../../../core/shared/catalogue/dashboard-wording.js';
import { plural } from '../../../core/shared/catalogue/units.js';
import type { Schedule } from '../../../core/shared/contracts/index.js';
import { useAction, useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { toast, toastError } from '../../support/toast.js';
import { useProject } from '../projects/current-project.js';
import { useAuthorizedAction } from '../scan-start/use-authorized-action.js';
import { describeCron } from './cron-fields.js';

const ScheduleDialog = ui.onDemand(async () => (await import('./schedule-dialog.js')).ScheduleDialog);

interface ActionsProps {
  schedule: Schedule;
  onEdit: () => void;
}

function Actions({ schedule: { id, name, paused }, onEdit }: ActionsProps): ReactNode {
  const run = useAction('runSchedule', {
    refreshes: ['listSchedules'],
    failure: 'Failed to start scan',
    onSuccess: () => toast({ title: `"${name}" is due now` }),
  });
  const update = useAuthorizedAction('updateSchedule', {
    refreshes: ['listSchedules'],
    onRefusal: (error) => toastError('Failed to update the schedule', error),
  });
  return (
    <>
      <ui.Button size="sm" busy={run.isPending} disabled={paused} onClick={() => run.mutate({ id })}>
        Run Now
      </ui.Button>
      <ui.IconButton
        label={`${paused ? 'Resume' : 'Pause'} ${name}`}
        icon={paused ? Play : Pause}
        onClick={() => update.start({ id, paused: !paused })}
      />
      <ui.IconButton label={`Edit ${name}`} icon={Pencil} onClick={onEdit} />
      <ui.DeleteButton
        call="deleteSchedule"
        id={id}
        noun="schedule"
        name={name}
        consequence="The scans that it has run stay."
        refreshes={['listSchedules']}
      />
      {update.confirmation}
    </>
  );
}

function Times({ next_run_at, last_run_at, last_scan_id, last_scan_status }: Schedule): ReactNode {
  return (
    <p>
      {next_run_at ? (
        <>
          Next run <ui.TimeAgo at={next_run_at} />
        </>
      ) : (
        'No run is planned'
      )}
      {last_run_at && (
        <>
          {' '}
          · last <ui.TimeAgo at={last_run_at} />
        </>
      )}
      {last_scan_status && (
        <>
          {' '}
          ·{' '}
          <ui.TextLink to={`/results/${last_scan_id}`}>
            {ui.SCAN_STATUSES[last_scan_status].label}
          </ui.TextLink>
        </>
      )}
    </p>
  );
}

export function SchedulesCard(): ReactNode {
  const { project } = useProject();
  const list = useCall('listSchedules', { project: project.id });
  const [editing, setEditing] = useState<Schedule | 'new'>();
  const add = project.can_change && (
    <ui.Button icon={Plus} onClick={() => setEditing('new')}>
      Add Schedule
    </ui.Button>
  );
  const reachOf = ({ targets, tags }: Schedule): string[] => [
    ...(targets.length > 2 ? [plural(targets.length, 'target')] : targets),
    ...tags.map((tag) => `tag ${tag}`),
  ];
  return (
    <ui.Card title="Schedules" actions={add} flush>
      <ui.LoadedList
        query={list}
        what="the schedules"
        rows={2}
        empty={{
          icon: CalendarClock,
          title: 'No schedules',
          text: 'Have targets, or all assets of a tag, scanned every night or every week.',
        }}
      >
        {({ schedules }) =>
          schedules.map((each) => (
            <ui.ListRow
              key={each.id}
              title={each.name}
              badges={each.paused && <ui.Badge>Paused</ui.Badge>}
              actions={project.can_change && <Actions schedule={each} onEdit={() => setEditing(each)} />}
            >
              <p>{[describeCron(each), ...each.hours, ...reachOf(each)].join(' · ')}</p>
              <Times {...each} />
              {each.note && <p className="text-warning">{inDashboardWords(each.note)}</p>}
            </ui.ListRow>
          ))
        }
      </ui.LoadedList>
      {editing && (
        <ScheduleDialog
          schedule={editing === 'new' ? undefined : editing}
          onClose={() => setEditing(undefined)}
        />
      )}
    </ui.Card>
  );
}
