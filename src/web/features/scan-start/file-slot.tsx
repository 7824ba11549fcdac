import { type LucideIcon, Upload, X } from 'lucide-react';
import type { ReactNode } from 'react';
import * as ui from '../../components/index.js';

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
  icon: LucideIcon;
  accept: string;
  busy: boolean;
  multiple?: boolean;
  onFile: (first: File, all: File[]) => void;
}

export function FileSlot({
  name,
  hint,
  icon: Icon,
  accept,
  busy,
  multiple,
  uploaded,
  onChange,
  onFile,
}: FileSlotProps): ReactNode {
  return (
    <div className="flex min-w-0 items-center gap-3 rounded-lg border border-line-strong border-dashed p-3">
      <Icon className={uploaded ? 'size-5 text-accent' : 'size-5 text-muted'} />
      <div className="min-w-0 flex-1">
        <p className="font-medium text-sm">{name}</p>
        <p className="wrap-anywhere text-muted text-xs">{uploaded?.name ?? hint}</p>
      </div>
      {uploaded ? (
        <ui.IconButton label={`Remove ${name}`} icon={X} onClick={() => onChange(undefined)} />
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
