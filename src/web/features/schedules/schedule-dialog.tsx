import type { ComponentProps, ReactNode } from 'react';
import { allowsAnyWrite, type Schedule } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { formatDateTime } from '../../support/format.js';
import { entriesIn } from '../../support/forms.js';
import { toast } from '../../support/toast.js';
import { useProject } from '../projects/current-project.js';
import { useAuthorizedAction } from '../scan-start/use-authorized-action.js';
import { CronFields } from './cron-fields.js';

export function ProfileSelect(props: ComponentProps<'select'>): ReactNode {
  const { data } = useCall('listProfiles', { project: useProject().project.id });
  // The select is rendered only once its options have loaded, or the stored choice would be lost.
  if (!data) return <ui.Skeleton className="h-8.5 w-40" />;
  return (
    <ui.Select {...props}>
      <option value="">Every step that fits</option>
      {data.profiles.map(({ id, name, options }) => (
        <option key={id} value={id}>
          {allowsAnyWrite(options) ? `${name} (changes data)` : name}
        </option>
      ))}
    </ui.Select>
  );
}

interface ScheduleDialogProps {
  schedule?: Schedule;
  onClose: () => void;
}

export function ScheduleDialog({ schedule, onClose }: ScheduleDialogProps): ReactNode {
  const { project } = useProject();
  const options = {
    refreshes: ['listSchedules' as const],
    onSuccess({ name, next_run_at }: Schedule): void {
      toast({
        title: `Schedule "${name}" saved`,
        text: next_run_at ? `Next run: ${formatDateTime(next_run_at)}` : 'It is paused.',
      });
      onClose();
    },
  };
  const [create, update] = [
    useAuthorizedAction('createSchedule', options),
    useAuthorizedAction('updateSchedule', options),
  ];
  const action = schedule ? update : create;
  const submit = (field: (name: string) => string): void => {
    const fields = {
      name: field('name'),
      cron: field('cron'),
      timezone: field('timezone').trim(),
      targets: entriesIn(field('targets'), /\s/),
      tags: entriesIn(field('tags')),
      hours: entriesIn(field('hours'), /;/),
      profile_id: field('profile') || null,
    };
    if (schedule) update.start({ ...fields, id: schedule.id });
    else create.start({ ...fields, project: project.id });
  };
  return (
    <ui.FormDialog
      shape="md"
      title={schedule ? 'Edit Schedule' : 'Schedule Scan'}
      description="It runs in your name, and never while its last run is still going."
      submit="Save Schedule"
      action={action}
      onSubmit={submit}
      onClose={onClose}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <ui.InputField label="Name" name="name" required maxLength={100} defaultValue={schedule?.name} />
        <ui.Field label="Scan profile" hint="It only reads, unless this allows writes.">
          <ProfileSelect name="profile" defaultValue={schedule?.profile_id ?? ''} />
        </ui.Field>
      </div>
      <ui.Field label="Targets" hint="One a line.">
        <ui.Textarea name="targets" rows={3} spellCheck={false} defaultValue={schedule?.targets.join('\n')} />
      </ui.Field>
      <ui.Field label="Asset tags" hint="Also the assets that have any of these when it runs.">
        <ui.Input name="tags" defaultValue={schedule?.tags.join(', ')} />
      </ui.Field>
      <CronFields value={schedule} />
      <ui.InputField
        label="Testing hours"
        hint="Optional. A run waits for them, and stops when they end."
        name="hours"
        placeholder="Mon-Fri 22:00-06:00; Sat,Sun 00:00-24:00"
        defaultValue={schedule?.hours.join('; ')}
      />
      {action.confirmation}
    </ui.FormDialog>
  );
}
