import type { CallName, InputOf } from '../../core/shared/contracts/index.js';
import { download } from '../api/client.js';
import { type Submission, useSubmission } from '../api/use-submission.js';
import { toastError } from '../support/toast.js';

export function useDownload<Name extends CallName>(name: Name): Submission<string, InputOf<Name>> {
  return useSubmission<string, InputOf<Name>>({
    mutationFn: (input) => download(name, input),
    onError: (error) => toastError('Download Failed', error),
  });
}
