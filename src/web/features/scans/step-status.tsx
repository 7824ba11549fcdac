import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleMinus,
  CircleX,
  LoaderCircle,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { StepState } from '../../../core/shared/contracts/index.js';

export const STEP_LOOKS: Record<StepState['status'], { label: string; icon: LucideIcon; className: string }> =
  {
    pending: { label: 'Waiting', icon: CircleDashed, className: 'text-muted' },
    running: { label: 'Running', icon: LoaderCircle, className: 'animate-spin text-accent' },
    completed: { label: 'Completed', icon: CircleCheck, className: 'text-success' },
    partial: { label: 'Partial', icon: CircleAlert, className: 'text-warning' },
    skipped: { label: 'Skipped', icon: CircleMinus, className: 'text-muted' },
    failed: { label: 'Failed', icon: CircleX, className: 'text-danger' },
  };

export function StepMark({ status }: Pick<StepState, 'status'>): ReactNode {
  const { icon: Icon, className } = STEP_LOOKS[status];
  return <Icon className={className} />;
}

export function StepStatus({ status }: Pick<StepState, 'status'>): ReactNode {
  return (
    <span className="flex items-center gap-1.5 whitespace-nowrap">
      <StepMark status={status} />
      {STEP_LOOKS[status].label}
    </span>
  );
}
