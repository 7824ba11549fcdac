import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import type { StepId } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { cx } from '../../support/classes.js';
import type { StepOffer } from './steps.js';

interface StepListProps {
  offers: readonly StepOffer[];
  chosen: readonly StepId[];
  onChange: (chosen: StepId[]) => void;
  className?: string;
}

export function StepList({ offers, chosen, onChange, className }: StepListProps): ReactNode {
  const toggle = (step: StepId): void =>
    onChange(offers.map(({ id }) => id).filter((id) => chosen.includes(id) !== (id === step)));
  return (
    <ul className={cx('grid gap-2', className)}>
      {offers.map(({ id, name, description, locked, tierRequired }) => (
        <li
          key={id}
          className={cx(
            'rounded-lg border',
            locked ? 'bg-canvas' : 'hover:border-line-strong',
            chosen.includes(id) && 'border-accent! bg-accent-soft/40',
          )}
        >
          <ui.Checkbox
            label={name}
            hint={description}
            disabled={locked}
            checked={chosen.includes(id)}
            onCheckedChange={() => toggle(id)}
            className={cx(
              'p-3',
              !locked &&
                'h-full [&_label]:after:absolute [&_label]:after:inset-0 [&_label]:cursor-pointer [&>button]:z-1',
            )}
          />
          {locked && (
            <div className="-mt-1 flex items-center justify-between gap-2 pr-3 pb-3 pl-9.5">
              <ui.Badge icon={Lock}>{tierRequired}+ Required</ui.Badge>
              <ui.ButtonLink to="/#pricing" size="sm">
                Upgrade
              </ui.ButtonLink>
            </div>
          )}
        </li>
      ))}
    </ul>
  );
}
