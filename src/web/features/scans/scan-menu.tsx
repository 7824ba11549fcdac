import { CircleStop, Ellipsis, ListPlus, Play, SquareTerminal, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router-dom';
import { isActive, type ScanEntry } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { nameOfScan } from './names.js';
import { useDeleteScan } from './use-delete-scan.js';
import { useScanControls } from './use-scan-controls.js';

const AddStepsDialog = ui.onDemand(async () => (await import('./add-steps-dialog.js')).AddStepsDialog);

/** For users who may change the scan's project. */
export function ScanMenu({ scan, onDeleted }: { scan: ScanEntry; onDeleted?: () => void }): ReactNode {
  const navigate = useNavigate();
  const { cancel, resume } = useScanControls();
  const deletion = useDeleteScan(scan, onDeleted);
  const [isAdding, setAdding] = useState(false);
  const { id, kind, status, resumable } = scan;
  return (
    <>
      <ui.Menu trigger={<ui.IconButton label={`Actions for ${nameOfScan(scan)}`} icon={Ellipsis} />}>
        {kind !== 'import' && (
          <ui.MenuItem icon={SquareTerminal} onSelect={() => navigate(`/scanner?scan=${id}`)}>
            Show the log
          </ui.MenuItem>
        )}
        {kind === 'scan' && !isActive(status) && (
          <ui.MenuItem icon={ListPlus} onSelect={() => setAdding(true)}>
            Add steps
          </ui.MenuItem>
        )}
        {resumable && (
          <ui.MenuItem icon={Play} onSelect={() => resume.mutate({ id })}>
            Resume
          </ui.MenuItem>
        )}
        {isActive(status) && (
          <ui.MenuItem icon={CircleStop} onSelect={() => cancel.mutate({ id })}>
            Cancel scan
          </ui.MenuItem>
        )}
        <ui.MenuItem danger icon={Trash2} onSelect={deletion.ask}>
          Delete
        </ui.MenuItem>
      </ui.Menu>
      {isAdding && <AddStepsDialog scan={scan} onClose={() => setAdding(false)} />}
      {deletion.confirmation}
    </>
  );
}
