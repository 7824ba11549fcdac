import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { STEP_CATALOGUE, type StepId } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { useProject } from '../projects/current-project.js';

interface SummaryProps {
  target: string;
  steps: readonly StepId[];
  files: readonly string[];
  isPending: boolean;
  error: Error | null;
}

export function SummaryCard({ target, steps, files, isPending, error }: SummaryProps): ReactNode {
  const { project } = useProject();
  const draft = ui.useFormDraft();
  const isReady = target !== '' && steps.length + files.length > 0 && project.can_change;
  const badges = steps.map((id) => (
    <ui.Badge key={id} tone="accent">
      {STEP_CATALOGUE[id].name}
    </ui.Badge>
  ));
  const entries = {
    Target: target,
    Project: project.name,
    'Selected steps': badges.length > 0 && badges,
    'Uploaded files': files.join(', '),
  };
  return (
    <ui.Card title="Summary" className="lg:sticky lg:top-17">
      <dl className="mb-4 flex flex-col gap-3 text-sm">
        {Object.entries(entries).map(([name, value]) => (
          <div key={name}>
            <dt className="mb-1 text-muted text-xs">{name}</dt>
            <dd className="wrap-anywhere flex flex-wrap gap-1 font-medium">
              {value || <span className="font-normal text-muted">None</span>}
            </dd>
          </div>
        ))}
      </dl>
      <div className="flex flex-col gap-3">
        <ui.FormError error={error} />
        <ui.Button type="submit" variant="primary" size="lg" icon={Play} busy={isPending} disabled={!isReady}>
          {isPending ? 'Starting Scan...' : 'Start Scan'}
        </ui.Button>
        <ui.Unsaved draft={draft} text="" />
      </div>
    </ui.Card>
  );
}
