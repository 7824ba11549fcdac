import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  PRESETS,
  type Preset,
  type StepId,
  tierAllows,
  tierMessage,
} from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { toast } from '../../support/toast.js';
import { useProject } from '../projects/current-project.js';
import { StepList } from './step-list.js';
import { allowedOf, type StepOffer } from './steps.js';

interface StepsCardProps {
  offers: readonly StepOffer[];
  chosen: readonly StepId[];
  onChange: (chosen: StepId[]) => void;
}

/** Says why some of the wanted steps are locked, if the tier is the reason. */
export function explainLock(offers: readonly StepOffer[], wanted: readonly StepId[]): void {
  const barred = offers.find(({ id, locked }) => locked && wanted.includes(id));
  if (barred) toast({ ...tierMessage(barred.tierRequired), destructive: true });
}

export function StepsCard({ offers, chosen, onChange }: StepsCardProps): ReactNode {
  const { tier } = useProject().project;
  const apply = ({ steps, tierRequired }: Preset): void => {
    const allowed = allowedOf(offers, steps);
    if (!tierAllows(tier, tierRequired)) toast({ ...tierMessage(tierRequired), destructive: true });
    else if (allowed.length === 0) explainLock(offers, steps);
    else onChange(allowed);
  };
  const actions = (
    <>
      <ui.Button size="sm" onClick={() => onChange(allowedOf(offers))}>
        Select Available
      </ui.Button>
      <ui.Button size="sm" onClick={() => onChange([])}>
        Clear All
      </ui.Button>
    </>
  );
  return (
    <ui.Card title="Scan Steps" actions={actions}>
      <div className="mb-3 flex flex-wrap items-center gap-2">
        <span className="mr-1 text-muted text-sm">Quick presets</span>
        {PRESETS.map((preset) => (
          <ui.Button
            key={preset.id}
            size="sm"
            icon={tierAllows(tier, preset.tierRequired) ? undefined : Lock}
            onClick={() => apply(preset)}
          >
            {preset.name}
          </ui.Button>
        ))}
      </div>
      <StepList offers={offers} chosen={chosen} onChange={onChange} className="sm:grid-cols-2" />
    </ui.Card>
  );
}
