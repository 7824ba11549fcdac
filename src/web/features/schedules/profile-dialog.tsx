import { type ReactNode, useState } from 'react';
import { type ScanProfile, STEP_CATALOGUE, STEP_IDS } from '../../../core/shared/contracts/index.js';
import { useAction } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { entriesIn, numberIn } from '../../support/forms.js';
import { toastError } from '../../support/toast.js';
import { useProject } from '../projects/current-project.js';
import { writesIn } from '../scan-start/advanced-options.js';
import { WriteFields } from '../scan-start/write-fields.js';
import { CredentialFields, credentialsIn } from './profile-credentials.js';
import { stepsOfProfile } from './profile-steps.js';

const NUMBERS = {
  rate: 'Requests a second',
  concurrency: 'Requests at once',
  max_time: 'Time limit (seconds)',
  depth: 'Crawl depth',
  max_pages: 'Pages of each site',
};
const NUMBER_KEYS = Object.keys(NUMBERS) as (keyof typeof NUMBERS)[];

export function ProfileDialog({
  profile,
  onClose,
}: {
  profile?: ScanProfile;
  onClose: () => void;
}): ReactNode {
  const { project } = useProject();
  const before = profile?.options ?? {};
  const [steps, setSteps] = useState(stepsOfProfile(before));
  const saved = { refreshes: ['listProfiles' as const], onSuccess: onClose };
  const [create, update] = [useAction('createProfile', saved), useAction('updateProfile', saved)];
  const submit = (field: (name: string) => string, form: HTMLFormElement): void => {
    let credentials: ReturnType<typeof credentialsIn>;
    try {
      credentials = credentialsIn(new FormData(form));
    } catch (mistake) {
      toastError('Not Saved', mistake);
      return;
    }
    const options = {
      ...Object.fromEntries(NUMBER_KEYS.map((key) => [key, numberIn(field(key))])),
      steps: steps.length > 0 ? steps : undefined,
      ports: field('ports').trim() || undefined,
      exclude: entriesIn(field('exclude'), /\s/),
      skip_checks: entriesIn(field('skip_checks'), /[\s,]/),
      ...writesIn(field),
      all_templates: field('all_templates') !== '' || undefined,
      har: field('har') !== '' || undefined,
      browser: field('browser') !== '',
      offline: field('offline') !== '',
    };
    if (profile) update.mutate({ id: profile.id, name: field('name'), options, credentials });
    else create.mutate({ project: project.id, name: field('name'), options, credentials });
  };
  return (
    <ui.FormDialog
      shape="md"
      title={profile ? 'Edit Scan Profile' : 'Add Scan Profile'}
      description="What is left empty has its usual value."
      submit="Save Profile"
      action={profile ? update : create}
      onSubmit={submit}
      onClose={onClose}
    >
      <ui.InputField label="Name" name="name" required maxLength={100} defaultValue={profile?.name} />
      <ui.CheckGroup
        label="Steps (with none chosen, every step that fits)"
        options={STEP_IDS}
        chosen={steps}
        nameOf={(id) => STEP_CATALOGUE[id].name}
        onChange={setSteps}
      />
      <div className="grid gap-4 sm:grid-cols-2">
        <ui.InputField label="Ports" name="ports" placeholder="22,80,8000-8100" defaultValue={before.ports} />
        <ui.Field label="Exclude" hint="With spaces between them.">
          <ui.Input name="exclude" defaultValue={before.exclude?.join(' ')} />
        </ui.Field>
        <ui.Field
          label="Skip these checks"
          hint="Their ids, with spaces between them."
          className="sm:col-span-2"
        >
          <ui.Input name="skip_checks" defaultValue={before.skip_checks?.join(' ')} />
        </ui.Field>
        {NUMBER_KEYS.map((key) => (
          <ui.Field key={key} label={NUMBERS[key]}>
            <ui.Input name={key} type="number" min={0} step="any" defaultValue={before[key]} />
          </ui.Field>
        ))}
      </div>
      <WriteFields before={before} />
      <ui.Checkbox name="browser" label="Render pages in a browser" defaultChecked={before.browser ?? true} />
      <ui.Checkbox
        name="all_templates"
        label="Run all community templates"
        defaultChecked={before.all_templates}
      />
      <ui.Checkbox name="offline" label="Ask no public source" defaultChecked={before.offline} />
      <ui.Checkbox name="har" label="Keep whole responses for the HAR file" defaultChecked={before.har} />
      <CredentialFields stored={profile?.credentials} />
    </ui.FormDialog>
  );
}
