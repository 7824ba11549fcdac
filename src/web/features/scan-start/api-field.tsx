import { FileCode } from 'lucide-react';
import type { ReactNode } from 'react';
import { OPTION_LABELS } from '../../../core/shared/catalogue/dashboard-wording.js';
import { inMebibytes } from '../../../core/shared/catalogue/units.js';
import { type InputFile, LIMITS } from '../../../core/shared/contracts/index.js';
import { toast, toastError } from '../../support/toast.js';
import { FileSlot } from './file-slot.js';

/** The files go with the scan's request, since a recording must lose its credentials before it is stored. */
export function ApiField({
  files,
  onChange,
}: {
  files: InputFile[] | undefined;
  onChange: (files: InputFile[] | undefined) => void;
}): ReactNode {
  const take = async (chosen: File[]): Promise<void> => {
    if (chosen.reduce((sum, { size }) => sum + size, 0) > LIMITS.inputFileBytes) {
      const text = `The files may have ${inMebibytes(LIMITS.inputFileBytes)} in all.`;
      return toast({ title: 'File Too Large', text, destructive: true });
    }
    try {
      const read = chosen.map(async (file) => ({ name: file.name, content: await file.text() }));
      onChange(await Promise.all(read));
    } catch (error) {
      toastError('Upload Failed', error);
    }
  };
  return (
    <FileSlot
      name={OPTION_LABELS['--openapi']}
      hint="OpenAPI with the files that it refers to, Postman, or a HAR recording"
      reader="api_endpoint_discovery"
      icon={FileCode}
      accept=".json,.yaml,.yml,.har"
      multiple
      busy={false}
      uploaded={files && { name: files.map(({ name }) => name).join(', '), path: '' }}
      onChange={() => onChange(undefined)}
      onFile={(_, chosen) => take(chosen)}
    />
  );
}
