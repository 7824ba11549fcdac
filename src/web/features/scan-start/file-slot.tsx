import { Lock, type LucideIcon, Upload, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { STEP_CATALOGUE, type StepId, tierAllows } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { useProject } from '../projects/current-project.js';

export interface Uploaded {
  name: string;
  path: string;
}

export interface UploadProps {
  uploaded: Uploaded | undefined;
  onChange: (uploaded: Uploaded | undefined) => void;
}

interface FileSlotProps extends UploadProps {
  name: string;
  hint: string;
  /** The step that reads the file. If the tier lacks it, no file is taken. */
  reader: StepId;
  icon: LucideIcon;
  accept: string;
  busy: boolean;
  multiple?: boolean;
  onFile: (first: File, all: File[]) => void;
}

export function FileSlot({
  name,
  hint,
  reader,
  icon: Icon,
  accept,
  busy,
  multiple,
  uploaded,
  onChange,
  onFile,
}: FileSlotProps): ReactNode {
  const { tierRequired } = STEP_CATALOGUE[reader];
  const isLocked = !tierAllows(useProject().project.tier, tierRequired);
  return (
    <div className="flex min-w-0 items-center gap-3 rounded-lg border border-line-strong border-dashed p-3">
      <Icon className={uploaded ? 'size-5 text-accent' : 'size-5 text-muted'} />
      <div className="min-w-0 flex-1">
        <p className="font-medium text-sm">{name}</p>
        <p className="wrap-anywhere text-muted text-xs">{uploaded?.name ?? hint}</p>
      </div>
      {uploaded ? (
        <ui.IconButton label={`Remove ${name}`} icon={X} onClick={() => onChange(undefined)} />
      ) : isLocked ? (
        <ui.Badge icon={Lock}>{tierRequired}</ui.Badge>
      ) : (
        <ui.FilePicker
          size="sm"
          icon={Upload}
          accept={accept}
          aria-label={`Upload ${name}`}
          busy={busy}
          multiple={multiple}
          onFiles={(files) => files[0] && onFile(files[0], files)}
        >
          Upload
        </ui.FilePicker>
      )}
    </div>
  );
}
