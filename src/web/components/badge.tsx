import {
  CircleAlert,
  CircleCheck,
  CircleSlash,
  CircleX,
  Clock,
  LoaderCircle,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { ScanStatus, Tier } from '../../core/shared/contracts/index.js';
import { cx } from '../support/classes.js';

export const TONES = {
  neutral: 'bg-subtle text-muted',
  accent: 'bg-accent-soft text-accent',
  success: 'bg-success-soft text-success',
  warning: 'bg-warning-soft text-warning',
  danger: 'bg-danger-soft text-danger',
  medium: 'bg-medium-soft text-medium',
  low: 'bg-low-soft text-low',
};

export type Tone = keyof typeof TONES;

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  className?: string;
  children: ReactNode;
}

export function Badge({ tone = 'neutral', icon: Icon, className, children }: BadgeProps): ReactNode {
  return (
    <span
      className={cx(
        'inline-flex h-5.5 shrink-0 items-center gap-1 whitespace-nowrap rounded-md px-1.5 font-medium text-xs',
        TONES[tone],
        className,
      )}
    >
      {Icon && <Icon className="size-3 stroke-2" />}
      {children}
    </span>
  );
}

export function TierBadge({ tier }: { tier: Tier }): ReactNode {
  return <Badge tone={tier === 'Free' ? 'neutral' : 'accent'}>{tier}</Badge>;
}

export const SCAN_STATUSES: Record<ScanStatus, { label: string; tone: Tone; icon: LucideIcon }> = {
  pending: { label: 'Pending', tone: 'warning', icon: Clock },
  running: { label: 'Running', tone: 'warning', icon: LoaderCircle },
  completed: { label: 'Completed', tone: 'success', icon: CircleCheck },
  partial_success: { label: 'Partial', tone: 'medium', icon: CircleAlert },
  failed: { label: 'Failed', tone: 'danger', icon: CircleX },
  cancelled: { label: 'Cancelled', tone: 'neutral', icon: CircleSlash },
};

export function ScanStatusBadge({ status }: { status: ScanStatus }): ReactNode {
  const { label, ...look } = SCAN_STATUSES[status];
  return (
    <Badge {...look} className={cx(status === 'running' && '*:animate-spin')}>
      {label}
    </Badge>
  );
}
