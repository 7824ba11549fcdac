import { type ReactNode, useId, useState } from 'react';
import type { FeedSchedule } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';

const CRON_PRESETS: Record<string, string> = {
  '0 * * * *': 'Every hour',
  '0 2 * * *': 'Every day at 02:00',
  '0 2 * * 1': 'Every Monday at 02:00',
  '0 2 1 * *': 'On the first of each month at 02:00',
};

export function describeCron({ cron, timezone }: FeedSchedule): string {
  return `${CRON_PRESETS[cron] ?? cron} (${timezone})`;
}

/** The controls `cron` and `timezone` of a form. */
export function CronFields({ value }: { value?: FeedSchedule | null }): ReactNode {
  const [cron, setCron] = useState(value?.cron ?? '0 2 * * *');
  const zones = useId();
  return (
    <>
      <ui.Field label="Repeat">
        <ui.Select value={cron in CRON_PRESETS ? cron : ''} onChange={({ target }) => setCron(target.value)}>
          <ui.Options of={Object.keys(CRON_PRESETS)} nameOf={(key) => CRON_PRESETS[key] ?? key} />
          <option value="">Custom</option>
        </ui.Select>
      </ui.Field>
      <div className="grid gap-4 sm:grid-cols-2">
        <ui.Field label="Cron expression" hint="Minute, hour, day, month, weekday.">
          <ui.Input
            name="cron"
            required
            className="font-mono"
            value={cron}
            onChange={({ target }) => setCron(target.value)}
          />
        </ui.Field>
        <ui.InputField
          label="Time zone"
          name="timezone"
          required
          list={zones}
          defaultValue={value?.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone}
        />
      </div>
      <datalist id={zones}>
        <ui.Options of={Intl.supportedValuesOf('timeZone')} nameOf={String} />
      </datalist>
    </>
  );
}
