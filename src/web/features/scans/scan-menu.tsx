import { CircleStop, Ellipsis, ListPlus, Play, SquareTerminal, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router-dom';
import { isActive, type ScanEntry } from '../../../core/shared/contracts/index.js';
import { IconButton } from '../../components/button.js';
import { Menu, MenuItem } from '../../components/menu.js';
import { onDemand } from '../../components/on-demand.js';
import { nameOfScan } from './names.js';
import { useDeleteScan } from './use-delete-scan.js';
import { useScanControls } from './use-scan-controls.js';

const AddStepsDialog = onDemand(async () => (await import('./add-steps-dialog.js')).AddStepsDialog);

/** For users who may change the scan's project. */
export function ScanMenu({ scan, onDeleted }: { scan: ScanEntry; onDeleted?: () => void }): ReactNode {
  const navigate = useNavigate();
  const { cancel, resume } = useScanControls();
  const deletion = useDeleteScan(scan, onDeleted);
  const [isAdding, setAdding] = useState(false);
  const { id, kind, status, resumable } = scan;
  return (
    <>
      <Menu trigger={<IconButton label={`Actions for ${nameOfScan(scan)}`} icon={Ellipsis} />}>
        {kind !== 'import' && (
          <MenuItem icon={SquareTerminal} onSelect={() => navigate(`/scanner?scan=${id}`)}>
            Show the log
          </MenuItem>
        )}
        {kind === 'scan' && !isActive(status) && (
          <MenuItem icon={ListPlus} onSelect={() => setAdding(true)}>
            Add steps
          </MenuItem>
        )}
        {resumable && (
          <MenuItem icon={Play} onSelect={() => resume.mutate({ id })}>
            Resume
          </MenuItem>
        )}
        {isActive(status) && (
          <MenuItem icon={CircleStop} onSelect={() => cancel.mutate({ id })}>
            Cancel scan
          </MenuItem>
        )}
        <MenuItem danger icon={Trash2} onSelect={deletion.ask}>
          Delete
        </MenuItem>
      </Menu>
      {isAdding && <AddStepsDialog scan={scan} onClose={() => setAdding(false)} />}
      {deletion.confirmation}
    </>
  );
}
