import { CircleHelp, SearchCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ScanOverview, StepId } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { whyInconclusive } from './outcome.js';

interface NoneFoundProps {
  overview: ScanOverview;
  step: StepId;
  what: string;
}

/** Distinguishes "none found" from "not looked for". */
export function NoneFound({ overview, step, what }: NoneFoundProps): ReactNode {
  const doubt = whyInconclusive(overview, step);
  if (!doubt) return <ui.EmptyState icon={SearchCheck} title={`No ${what} were found`} />;
  return <ui.EmptyState icon={CircleHelp} title={`Nothing is known of ${what}`} text={doubt} />;
}
