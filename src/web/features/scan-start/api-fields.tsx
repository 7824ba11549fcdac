import { FileCode, Radio } from 'lucide-react';
import type { ReactNode } from 'react';
import { OPTION_LABELS } from '../../../core/shared/catalogue/dashboard-wording.js';
import { type InputFile, LIMITS } from '../../../core/shared/contracts/index.js';
import { toast, toastError } from '../../support/toast.js';
import { FileSlot } from './file-slot.js';

const KINDS = {
  openapi: {
    name: OPTION_LABELS['--openapi'],
    hint: 'OpenAPI or Postman, with the files that it refers to',
    icon: FileCode,
    accept: '.json,.yaml,.yml',
  },
  har: {
    name: OPTION_LABELS['--har'],
    hint: "Requests saved from a browser's network panel",
    icon: Radio,
    accept: '.har,.json',
  },
};

export type ApiFiles = Partial<Record<keyof typeof KINDS, InputFile[]>>;

/** The files go with the scan's request, since a recording must lose its credentials before it is stored. */
export function ApiFields({
  files,
  onChange,
}: {
  files: ApiFiles;
  onChange: (files: ApiFiles) => void;
}): ReactNode {
  const take = async (kind: keyof ApiFiles, chosen: File[]): Promise<void> => {
    if (chosen.reduce((sum, { size }) => sum + size, 0) > LIMITS.inputFileBytes) {
      const text = `The files may have ${LIMITS.inputFileBytes / 2 ** 20} MiB in all.`;
      return toast({ title: 'File Too Large', text, destructive: true });
    }
    try {
      const read = chosen.map(async (file) => ({ name: file.name, content: await file.text() }));
      onChange({ ...files, [kind]: await Promise.all(read) });
    } catch (error) {
      toastError('Upload Failed', error);
    }
  };
  return (['openapi', 'har'] as const).map((kind) => (
    <FileSlot
      key={kind}
      {...KINDS[kind]}
      multiple
      busy={false}
      uploaded={files[kind] && { name: files[kind].map(({ name }) => name).join(', '), path: '' }}
      onChange={() => onChange({ ...files, [kind]: undefined })}
      onFile={(_, chosen) => take(kind, chosen)}
    />
  ));
}
