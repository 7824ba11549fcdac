import { Smartphone } from 'lucide-react';
import type { ReactNode } from 'react';
import { UPLOAD_READERS } from '../../../core/shared/contracts/index.js';
import { call } from '../../api/client.js';
import { useSubmission } from '../../api/use-submission.js';
import { toast, toastError } from '../../support/toast.js';
import { FileSlot, type UploadProps } from './file-slot.js';

export function AppField({ uploaded, onChange }: UploadProps): ReactNode {
  const upload = useSubmission({
    mutationFn: (file: File) => call('uploadApp', {}, { files: [file] }),
    onSuccess: ({ path, id }, { name }) => {
      onChange({ name, path });
      toast({ title: 'File Uploaded', text: `The app ${id} was read` });
    },
    onError: (error) => toastError('Upload Failed', error, 'Failed to upload file'),
  });
  return (
    <FileSlot
      name="Mobile app"
      hint="An APK or IPA. It needs no other target"
      reader={UPLOAD_READERS.app}
      icon={Smartphone}
      accept=".apk,.ipa"
      busy={upload.isPending}
      uploaded={uploaded}
      onChange={onChange}
      onFile={(file) => upload.mutate(file)}
    />
  );
}
