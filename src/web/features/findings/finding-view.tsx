import { ChevronDown, ChevronUp, Eye } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { sentenceCase } from '../../support/format.js';
import { ActionBar } from './action-bar.js';
import type { Action } from './actions.js';
import { ChangeBadge, StatusBadge } from './badges.js';
import { useDecisions, withDecisions } from './decisions.js';
import { FindingDetails } from './finding-details.js';
import { FindingTabs } from './finding-tabs.js';
import { ProofAndFix } from './proof-and-fix.js';
import { useMayTriage } from './use-may-triage.js';

export interface FindingViewProps {
  id: string;
  /** A drawer shows the finding as one column, and a dialog shows it in tabs. */
  layout?: 'drawer' | 'dialog';
  /** Shows the finding as this scan saw it. */
  scanId?: string;
  /** Shown while the finding loads. */
  title?: string;
  canRetest: boolean;
  onAction: (action: Action) => void;
  onMove?: (by: 1 | -1) => void;
  onShown?: () => void;
  onClose: () => void;
}

export function FindingView(props: FindingViewProps): ReactNode {
  const { id, scanId, title, canRetest, onAction, onMove, onClose } = props;
  const isDialog = props.layout === 'dialog';
  const Body = isDialog ? FindingTabs : FindingDetails;
  const mayTriage = useMayTriage();
  const detail = useCall('getFinding', { id, scan: scanId });
  const [finding] = withDecisions(detail.data ? [detail.data] : [], useDecisions());
  useEffect(() => props.onShown?.(), []);
  const proofAndFix = finding && <ProofAndFix key={id} finding={finding} canRetest={canRetest} />;
  const badges = finding && (
    <>
      <ui.SeverityBadge severity={finding.severity} />
      <StatusBadge {...finding} />
      {scanId && <ChangeBadge change={finding.change} />}
      <ui.Badge>{sentenceCase(finding.confidence)}</ui.Badge>
      {finding.exploit_available && <ui.Badge tone="danger">Exploit known</ui.Badge>}
    </>
  );
  return (
    <ui.Dialog
      shape={isDialog ? 'lg' : 'right'}
      title={finding?.title ?? title ?? 'Finding'}
      description={<span className="mt-1.5 flex min-h-5.5 flex-wrap gap-1.5">{badges}</span>}
      onClose={onClose}
    >
      {!isDialog && (
        <div className="-top-1 z-10 -mx-5 -mt-1 mb-4 flex flex-wrap items-center gap-2 border-b bg-surface px-5 pt-1 pb-3 sm:sticky">
          <ActionBar canRetest={canRetest} onAction={onAction} />
          <span className="ml-auto flex">
            <ui.IconButton label="Previous finding" icon={ChevronUp} onClick={() => onMove?.(-1)} />
            <ui.IconButton label="Next finding" icon={ChevronDown} onClick={() => onMove?.(1)} />
          </span>
        </div>
      )}
      {!isDialog && finding && <div className="mb-4 flex gap-2">{proofAndFix}</div>}
      <ui.Loaded query={detail} what="the finding" rows={8}>
        {(loaded) => <Body finding={loaded} canRetest={canRetest} onAction={onAction} />}
      </ui.Loaded>
      {isDialog && (
        <ui.DialogFooter>
          {proofAndFix}
          <ui.Button onClick={onClose}>Close</ui.Button>
          <ui.Button
            variant="primary"
            icon={Eye}
            disabled={!mayTriage || !finding || finding.status === 'investigating'}
            onClick={() => onAction('investigating')}
          >
            Mark as Investigating
          </ui.Button>
        </ui.DialogFooter>
      )}
    </ui.Dialog>
  );
}
