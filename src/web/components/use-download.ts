import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import type { CallName, InputOf } from '../../core/shared/contracts/index.js';
import { download } from '../api/client.js';
import { toastError } from '../support/toast.js';

export function useDownload<Name extends CallName>(
  name: Name,
): UseMutationResult<string, Error, InputOf<Name>> {
  return useMutation<string, Error, InputOf<Name>>({
    mutationFn: (input) => download(name, input),
    onError: (error) => toastError('Download Failed', error),
  });
}
