// biome-ignore lint/style/noRestrictedImports: this is the one wrapper
import { hashKey, type UseMutationOptions, type UseMutationResult, useMutation } from '@tanstack/react-query';
import { useRef } from 'react';
import { ignoreRepeatedClick } from '../support/repeated-click.js';

export type Submission<Response, Input> = UseMutationResult<Response, Error, Input>;

/**
 * A mutation that is sent once, however often it is asked for while under way.
 * A disabled button cannot ensure that, since `isPending` shows only in a later render.
 */
export function useSubmission<Response, Input = void>(
  options: UseMutationOptions<Response, Error, Input>,
): Submission<Response, Input> {
  const mutation = useMutation(options);
  const underWay = useRef<{ key: string; response: Promise<Response> }>(undefined);
  const mutateAsync: typeof mutation.mutateAsync = (...args) => {
    const key = hashKey([args[0]]);
    if (underWay.current?.key === key) return underWay.current.response;
    ignoreRepeatedClick();
    const response = mutation.mutateAsync(...args).finally(() => {
      if (underWay.current?.key === key) underWay.current = undefined;
    });
    underWay.current = { key, response };
    return response;
  };
  // A failure is in `error`, and goes to `onError`.
  return { ...mutation, mutateAsync, mutate: (...args) => void mutateAsync(...args).catch(() => {}) };
}
