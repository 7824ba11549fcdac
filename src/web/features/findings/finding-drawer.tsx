import { ChevronDown, ChevronUp } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FindingDetail } from '../../../core/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import { Badge } from '../../components/badge.js';
import { IconButton } from '../../components/button.js';
import { Dialog } from '../../components/dialog.js';
import { onDemand } from '../../components/on-demand.js';
import { SeverityBadge } from '../../components/severity.js';
import { Loaded } from '../../components/states.js';
import { sentenceCase } from '../../support/format.js';
import { ActionBar } from './action-bar.js';
import type { Action } from './actions.js';
import { ChangeBadge, StatusBadge } from './badges.js';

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

function Marks({
  finding,
  showsChange,
}: {
  finding: FindingDetail | undefined;
  showsChange: boolean;
}): ReactNode {
  return (
    <span className="mt-1.5 flex min-h-5.5 flex-wrap gap-1.5">
      {finding && (
        <>
          <SeverityBadge severity={finding.severity} />
          <StatusBadge {...finding} />
          {showsChange && <ChangeBadge change={finding.change} />}
          <Badge>{sentenceCase(finding.confidence)}</Badge>
          {finding.exploit_available && <Badge tone="danger">Exploit known</Badge>}
        </>
      )}
    </span>
  );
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
      description={<Marks finding={detail.data} showsChange={scanId !== undefined} />}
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
