import { CircleCheck, CircleDot, CircleSlash, Eye, type LucideIcon, ShieldHalf } from 'lucide-react';
import type { ReactNode } from 'react';
import { dayOf } from '../../../core/shared/catalogue/units.js';
import type { FindingChange, FindingRow, FindingStatus } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { sentenceCase } from '../../support/format.js';

export const STATUS_LOOKS: Record<FindingStatus, { tone: ui.Tone; icon: LucideIcon }> = {
  open: { tone: 'neutral', icon: CircleDot },
  investigating: { tone: 'accent', icon: Eye },
  resolved: { tone: 'success', icon: CircleCheck },
  false_positive: { tone: 'neutral', icon: CircleSlash },
  accepted: { tone: 'medium', icon: ShieldHalf },
};

export function StatusBadge({ status, verified }: Pick<FindingRow, 'status' | 'verified'>): ReactNode {
  const isUnverified = status === 'resolved' && !verified;
  return (
    <ui.Badge {...STATUS_LOOKS[status]} {...(isUnverified && { tone: 'neutral' })}>
      {isUnverified ? 'Resolved, untested' : sentenceCase(status)}
    </ui.Badge>
  );
}

const CHANGE_TONES: Record<FindingChange, ui.Tone> = {
  new: 'accent',
  unchanged: 'neutral',
  reopened: 'warning',
  resolved: 'success',
  not_retested: 'medium',
};

export function ChangeBadge({ change }: { change: FindingChange }): ReactNode {
  return <ui.Badge tone={CHANGE_TONES[change]}>{sentenceCase(change)}</ui.Badge>;
}

export function DueDate({ day }: { day: string }): ReactNode {
  return day < dayOf() ? (
    <ui.Badge tone="danger">Overdue</ui.Badge>
  ) : (
    <span className="text-muted">{day}</span>
  );
}
