import { FileJson, Upload, X } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  type Message,
  problemOfUploadContent,
  problemOfUploadFile,
  UPLOAD_LIMITS,
  UPLOAD_MESSAGES,
  type UploadKind,
} from '../../../core/contracts/index.js';
import { useAction } from '../../api/hooks.js';
import { IconButton } from '../../components/button.js';
import { FilePicker } from '../../components/file-picker.js';
import { toast, toastError } from '../../components/toast.js';

export interface Uploaded {
  name: string;
  path: string;
}

const KINDS: Record<UploadKind, { name: string; hint: string }> = {
  js: { name: 'JavaScript file', hint: 'Script URLs or source to analyse, as JSON' },
  subdomains: { name: 'Subdomains file', hint: `Up to ${UPLOAD_LIMITS.subdomains} names to scan, as JSON` },
};

/** The file's text, or what is wrong with it. */
async function read(kind: UploadKind, file: File): Promise<string | Message> {
  const problem = problemOfUploadFile(file);
  if (problem) return problem;
  const content = await file.text().catch(() => undefined);
  if (content === undefined) return UPLOAD_MESSAGES.unreadable;
  return problemOfUploadContent(kind, content) ?? content;
}

interface UploadFieldProps {
  kind: UploadKind;
  uploaded: Uploaded | undefined;
  onChange: (uploaded: Uploaded | undefined) => void;
}

export function UploadField({ kind, uploaded, onChange }: UploadFieldProps): ReactNode {
  const { name, hint } = KINDS[kind];
  const upload = useAction('upload', {
    onSuccess: ({ path }, file) => {
      onChange({ name: file.name, path });
      toast({ title: 'File Uploaded', text: `${name} uploaded successfully` });
    },
  });
  const take = async ([file]: File[]): Promise<void> => {
    if (!file) return;
    const content = await read(kind, file);
    if (typeof content !== 'string') return toast({ ...content, destructive: true });
    upload.mutate(
      { kind, name: file.name, type: file.type, content },
      { onError: (error) => toastError('Upload Failed', error, 'Failed to upload file') },
    );
  };
  return (
    <div className="flex min-w-0 items-center gap-3 rounded-lg border border-line-strong border-dashed p-3">
      <FileJson className={uploaded ? 'size-5 text-accent' : 'size-5 text-muted'} />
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
          accept=".json,application/json"
          aria-label={`Upload ${name}`}
          busy={upload.isPending}
          onFiles={take}
        >
          Upload
        </FilePicker>
      )}
    </div>
  );
}
