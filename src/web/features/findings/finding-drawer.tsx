import { ChevronDown, ChevronUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCall } from '../../api/hooks.js';
import { IconButton } from '../../components/button.js';
import { Dialog } from '../../components/dialog.js';
import { onDemand } from '../../components/on-demand.js';
import { Loaded } from '../../components/states.js';
import { ActionBar } from './action-bar.js';
import type { Action } from './actions.js';
import { FindingMarks } from './finding-marks.js';

const FindingDetails = onDemand(async () => (await import('./finding-details.js')).FindingDetails);

interface FindingDrawerProps {
  id: string;
  scanId: string | undefined;
  /** To show while the rest loads. */
  title: string | undefined;
  canRetest: boolean;
  onAction: (action: Action) => void;
  onMove: (by: 1 | -1) => void;
  onClose: () => void;
}

export function FindingDrawer({
  id,
  scanId,
  title,
  canRetest,
  onAction,
  onMove,
  onClose,
}: FindingDrawerProps): ReactNode {
  const detail = useCall('getFinding', { id, scan: scanId });
  return (
    <Dialog
      shape="right"
      title={detail.data?.title ?? title ?? 'Finding'}
      description={<FindingMarks finding={detail.data} showsChange={scanId !== undefined} />}
      onClose={onClose}
    >
      <div className="-top-1 z-10 -mx-5 -mt-1 mb-4 flex flex-wrap items-center gap-2 border-b bg-surface px-5 pt-1 pb-3 sm:sticky">
        <ActionBar canRetest={canRetest} onAction={onAction} />
        <span className="ml-auto flex">
          <IconButton label="Previous finding" icon={ChevronUp} onClick={() => onMove(-1)} />
          <IconButton label="Next finding" icon={ChevronDown} onClick={() => onMove(1)} />
        </span>
      </div>
      <Loaded query={detail} what="the finding" rows={8}>
        {(finding) => <FindingDetails key={finding.id} finding={finding} />}
      </Loaded>
    </Dialog>
  );
}
