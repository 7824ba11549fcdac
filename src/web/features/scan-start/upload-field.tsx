import { FileJson } from 'lucide-react';
import type { ReactNode } from 'react';
import { OPTION_LABELS } from '../../../core/shared/catalogue/dashboard-wording.js';
import {
  type Message,
  problemOfUploadContent,
  problemOfUploadFile,
  UPLOAD_LIMITS,
  UPLOAD_MESSAGES,
  UPLOAD_READERS,
  type UploadKind,
} from '../../../core/shared/contracts/index.js';
import { useAction } from '../../api/hooks.js';
import { toast, toastError } from '../../support/toast.js';
import { FileSlot, type UploadProps } from './file-slot.js';

const KINDS: Record<UploadKind, { name: string; hint: string }> = {
  js: { name: OPTION_LABELS['--js-file'], hint: 'Script URLs or source to analyse, as JSON' },
  subdomains: {
    name: OPTION_LABELS['--subdomains'],
    hint: `Up to ${UPLOAD_LIMITS.subdomains} names to scan, as JSON`,
  },
};

/** The file's text, or what is wrong with it. */
async function read(kind: UploadKind, file: File): Promise<string | Message> {
  const problem = problemOfUploadFile(file);
  if (problem) return problem;
  const content = await file.text().catch(() => undefined);
  if (content === undefined) return UPLOAD_MESSAGES.unreadable;
  return problemOfUploadContent(kind, content) ?? content;
}

export function UploadField({ kind, uploaded, onChange }: UploadProps & { kind: UploadKind }): ReactNode {
  const { name, hint } = KINDS[kind];
  const upload = useAction('upload', {
    onSuccess: ({ path }, file) => {
      onChange({ name: file.name, path });
      toast({ title: 'File Uploaded', text: `${name} uploaded successfully` });
    },
  });
  const take = async (file: File): Promise<void> => {
    const content = await read(kind, file);
    if (typeof content !== 'string') return toast({ ...content, destructive: true });
    upload.mutate(
      { kind, name: file.name, content },
      { onError: (error) => toastError('Upload Failed', error, 'Failed to upload file') },
    );
  };
  return (
    <FileSlot
      name={name}
      hint={hint}
      reader={UPLOAD_READERS[kind]}
      icon={FileJson}
      accept=".json,application/json"
      busy={upload.isPending}
      uploaded={uploaded}
      onChange={onChange}
      onFile={take}
    />
  );
}
