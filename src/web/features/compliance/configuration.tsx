import { Save } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  type ComplianceSettings,
  CRITICAL_THRESHOLDS,
  FREQUENCIES,
  type Framework,
  LIMITS,
  NOTIFICATION_METHODS,
  REMINDER_DAYS,
  type ResponseOf,
  WARNING_THRESHOLDS,
} from '../../../core/shared/contracts/index.js';
import { useAction, useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { entriesIn, numberIn, onFields } from '../../support/forms.js';
import { toast } from '../../support/toast.js';
import { useProject } from '../projects/current-project.js';
import { COMPLIANCE_CALLS } from './badges.js';

const METHOD_NAMES: Record<ComplianceSettings['method'], string> = {
  'email-dashboard': 'Email and dashboard',
  email: 'Email only',
  dashboard: 'Dashboard only',
  slack: 'Slack',
};

interface PartProps {
  settings: ComplianceSettings;
  change: (changes: Partial<ComplianceSettings>) => void;
}

function toggled<Value>(values: readonly Value[], value: Value, isOn: boolean): Value[] {
  return [...values.filter((each) => each !== value), ...(isOn ? [value] : [])];
}

function FrameworksPart({
  settings,
  change,
  frameworks,
}: PartProps & { frameworks: Framework[] }): ReactNode {
  return (
    <ui.Card title="Frameworks">
      <div className="flex flex-col gap-3">
        {frameworks.map(({ id, name }) => (
          <ui.Switch
            key={id}
            label={name}
            checked={settings.frameworks.includes(id)}
            onCheckedChange={(isOn) => change({ frameworks: toggled(settings.frameworks, id, isOn) })}
          />
        ))}
      </div>
    </ui.Card>
  );
}

function SchedulePart({ settings, change }: PartProps): ReactNode {
  const { frequency, custom_days, next_assessment, reminders, evidence_days } = settings;
  return (
    <ui.Card title="Assessment Schedule" description="A snapshot is taken on each assessment's day.">
      <div className="grid gap-4 sm:grid-cols-2">
        <ui.SelectField
          label="Frequency"
          value={frequency}
          onChoose={(frequency) => change({ frequency, next_assessment: null })}
          options={FREQUENCIES}
        />
        {frequency === 'custom' && (
          <ui.InputField
            label="Days between assessments"
            name="custom_days"
            type="number"
            required
            min={1}
            max={LIMITS.daysBetweenAssessments}
            defaultValue={custom_days}
          />
        )}
        {frequency !== 'none' && (
          <ui.InputField
            label="Next assessment"
            hint="Left empty, one period from today."
            type="date"
            value={next_assessment ?? ''}
            onChange={({ target }) => change({ next_assessment: target.value || null })}
          />
        )}
        <ui.InputField
          label="Days that a scan counts as evidence"
          name="evidence_days"
          type="number"
          required
          min={1}
          max={LIMITS.evidenceDays}
          defaultValue={evidence_days}
        />
        <fieldset className="col-span-full flex flex-col gap-2">
          <legend className="mb-2 font-medium text-sm">Reminders, also of due requirements</legend>
          {REMINDER_DAYS.map((days) => (
            <ui.Checkbox
              key={days}
              label={days === 0 ? 'On the day' : `${days} days before`}
              checked={reminders.includes(days)}
              onCheckedChange={(isOn) => change({ reminders: toggled(reminders, days, isOn === true) })}
            />
          ))}
        </fieldset>
      </div>
    </ui.Card>
  );
}

function NotificationsPart({
  settings,
  change,
  canSendMail,
}: PartProps & { canSendMail: boolean }): ReactNode {
  const channels = useCall('listChannels', { project: useProject().project.id }).data?.channels ?? [];
  const threshold = (
    key: 'critical_below' | 'warning_below',
    label: string,
    values: readonly number[],
  ): ReactNode => (
    <ui.SelectField
      label={label}
      value={settings[key]}
      onChange={({ target }) => change({ [key]: Number(target.value) })}
      options={values.map(String)}
      nameOf={(value) => `Below ${value}%`}
    />
  );
  return (
    <ui.Card title="Notifications">
      <div className="grid gap-4 sm:grid-cols-2">
        {threshold('critical_below', 'Critical alert threshold', CRITICAL_THRESHOLDS)}
        {threshold('warning_below', 'Warning threshold', WARNING_THRESHOLDS)}
        <ui.SelectField
          label="Notification method"
          value={settings.method}
          onChoose={(method) => change({ method })}
          options={NOTIFICATION_METHODS}
          nameOf={(method) => METHOD_NAMES[method]}
        />
        {settings.method === 'slack' && (
          <ui.Field label="Slack channel" hint="Channels are added under Advanced Settings.">
            <ui.Select
              value={settings.slack_channel ?? ''}
              onChange={({ target }) => change({ slack_channel: target.value || null })}
            >
              <option value="">Choose a channel</option>
              {channels
                .filter(({ provider }) => provider === 'slack')
                .map(({ id, name }) => (
                  <option key={id} value={id}>
                    {name}
                  </option>
                ))}
            </ui.Select>
          </ui.Field>
        )}
        <ui.InputField
          label="Recipients"
          className="col-span-full"
          hint={
            canSendMail
              ? 'E-mail addresses, with commas between them.'
              : 'This server sends no mail until an admin sets that up.'
          }
          name="recipients"
          defaultValue={settings.recipients.join(', ')}
        />
      </div>
    </ui.Card>
  );
}

interface ConfigurationFormProps {
  saved: ResponseOf<'getComplianceSettings'>;
  frameworks: Framework[];
}

function ConfigurationForm({ saved, frameworks }: ConfigurationFormProps): ReactNode {
  const { project } = useProject();
  const draft = ui.useKeptDraft({
    label: `Compliance of ${project.name}`,
    path: '/dashboard?tab=compliance&view=configuration',
    projectId: project.id,
  });
  const [changes, setChanges] = draft.field<Partial<ComplianceSettings>>('changes', {});
  const settings = { ...saved.settings, ...changes };
  const part = {
    settings,
    change: (more: Partial<ComplianceSettings>) => setChanges({ ...changes, ...more }),
  };
  const led = frameworks.filter(({ summarises }) => summarises.length === 0);
  const save = useAction('saveComplianceSettings', {
    refreshes: COMPLIANCE_CALLS,
    onSuccess() {
      draft.markSaved();
      toast({ title: 'Configuration saved' });
    },
  });
  const submit = onFields((field) =>
    save.mutate({
      ...changes,
      project: project.id,
      custom_days: numberIn(field('custom_days')),
      evidence_days: numberIn(field('evidence_days')),
      recipients: entriesIn(field('recipients'), /[\s,;]/),
      leads: Object.fromEntries(led.map(({ id }) => [id, field(id).trim()]).filter(([, lead]) => lead)),
    }),
  );
  return (
    <ui.DraftForm draft={draft} className="flex flex-col gap-4" onSubmit={submit}>
      {saved.problem && (
        <ui.Alert tone="danger" title="The schedule and the alerts have stopped">
          {saved.problem}
        </ui.Alert>
      )}
      {!saved.is_active && <ui.Alert>Alerts and reminders begin once this is saved.</ui.Alert>}
      <fieldset disabled={!project.can_change} className="grid min-w-0 gap-4 lg:grid-cols-2">
        <FrameworksPart {...part} frameworks={frameworks} />
        <SchedulePart {...part} />
        <ui.Card
          title="Team and Assignments"
          description="A lead answers for the requirements that have no assignee. An e-mail address is written to."
        >
          <div className="grid gap-3 sm:grid-cols-2">
            {led.map(({ id, name }) => (
              <ui.InputField key={id} label={`Lead of ${name}`} name={id} defaultValue={settings.leads[id]} />
            ))}
          </div>
        </ui.Card>
        <div className="grid gap-4">
          <NotificationsPart {...part} canSendMail={saved.can_send_mail} />
          <ui.Card title="Integration Settings">
            <div className="flex flex-col gap-3">
              <ui.Switch
                label="Tell the notification channels"
                hint="Those that subscribe to compliance, webhooks included."
                checked={settings.announces}
                onCheckedChange={(announces) => part.change({ announces })}
              />
              <ui.Switch
                label="Count SIEM events as evidence of logging"
                checked={settings.counts_siem}
                onCheckedChange={(counts_siem) => part.change({ counts_siem })}
              />
            </div>
          </ui.Card>
        </div>
      </fieldset>
      <ui.FormError error={save.error} />
      {project.can_change && (
        <div className="flex flex-wrap items-center gap-2">
          <ui.Button type="submit" variant="primary" icon={Save} busy={save.isPending}>
            Save Configuration
          </ui.Button>
          <ui.Unsaved draft={draft} />
        </div>
      )}
    </ui.DraftForm>
  );
}

export function ComplianceConfiguration({ frameworks }: { frameworks: Framework[] }): ReactNode {
  const saved = useCall('getComplianceSettings', { project: useProject().project.id });
  return (
    <ui.Loaded query={saved} what="the configuration" rows={8}>
      {(loaded) => <ConfigurationForm saved={loaded} frameworks={frameworks} />}
    </ui.Loaded>
  );
}
