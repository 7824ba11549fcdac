import { CircleCheck, CircleDashed, CircleSlash, Eye, Hand, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { PLACE_STATUSES, type PlaceStatus } from '../../../../core/shared/contracts/index.js';
import * as ui from '../../../components/index.js';

const LOOKS: Record<PlaceStatus, { tone: ui.Tone; icon: LucideIcon }> = {
  tested: { tone: 'success', icon: CircleCheck },
  partly_tested: { tone: 'low', icon: CircleDashed },
  read: { tone: 'neutral', icon: Eye },
  withheld: { tone: 'medium', icon: Hand },
  not_reached: { tone: 'warning', icon: CircleSlash },
};

export function PlaceStatusBadge({ status }: { status: PlaceStatus }): ReactNode {
  return <ui.Badge {...LOOKS[status]}>{PLACE_STATUSES[status].label}</ui.Badge>;
}
