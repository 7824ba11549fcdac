import { type LucideIcon, Upload, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../../components/button.js';
import { FilePicker } from '../../components/file-picker.js';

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
  onFile: (file: File) => void;
}

export function FileSlot({
  name,
  hint,
  icon: Icon,
  accept,
  busy,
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
        <IconButton label={`Remove ${name}`} icon={X} onClick={() => onChange(undefined)} />
      ) : (
        <FilePicker
          size="sm"
          icon={Upload}
          accept={accept}
          aria-label={`Upload ${name}`}
          busy={busy}
          onFiles={([file]) => file && onFile(file)}
        >
          Upload
        </FilePicker>
      )}
    </div>
  );
}
