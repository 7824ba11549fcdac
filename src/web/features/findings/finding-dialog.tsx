import { Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FindingDetail } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import { Button } from '../../components/button.js';
import { Dialog, DialogFooter } from '../../components/dialog.js';
import { Loaded } from '../../components/states.js';
import { DialogTabs, type Tab } from '../../components/tabs.js';
import type { Action } from './actions.js';
import { FindingMarks } from './finding-marks.js';
import { Intelligence, Mitigation, Overview, Technical, Timeline } from './finding-tabs.js';
import { useMayTriage } from './use-may-triage.js';
import { useTriage } from './use-triage.js';

const PANELS = { Overview, Technical, Mitigation, Intelligence, Timeline };

function tabsOf(finding: FindingDetail, onAction: (action: Action) => void): Tab[] {
  return Object.entries(PANELS).map(([label, Panel]) => ({
    id: label,
    label,
    content: (
      <div className="flex min-h-64 flex-col gap-5">
        <Panel finding={finding} onAction={onAction} />
      </div>
    ),
  }));
}

export function FindingDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const mayTriage = useMayTriage();
  const detail = useCall('getFinding', { id });
  const triage = useTriage();
  const act = (action: Action): void => triage.act(action, [id]);
  const finding = detail.data;
  return (
    <Dialog
      shape="lg"
      title={finding?.title ?? 'Finding'}
      description={<FindingMarks finding={finding} />}
      onClose={onClose}
    >
      <Loaded query={detail} what="the finding" rows={8}>
        {(loaded) => <DialogTabs label="Finding" phoneColumns={3} tabs={tabsOf(loaded, act)} />}
      </Loaded>
      <DialogFooter>
        <Button onClick={onClose}>Close</Button>
        <Button
          variant="primary"
          icon={Eye}
          disabled={!mayTriage || !finding || finding.status === 'investigating'}
          onClick={() => act('investigating')}
        >
          Mark as Investigating
        </Button>
      </DialogFooter>
      {triage.dialog}
    </Dialog>
  );
}
