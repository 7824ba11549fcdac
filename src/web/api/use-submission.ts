// biome-ignore lint/style/noRestrictedImports: this is the one wrapper
import { hashKey, type UseMutationOptions, type UseMutationResult, useMutation } from '@tanstack/react-query';
import { useMemo, useRef } from 'react';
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
  const send = mutation.mutateAsync;
  // They keep their identity, or an effect that submits would run again at every render.
  const senders = useMemo((): Pick<typeof mutation, 'mutate' | 'mutateAsync'> => {
    const mutateAsync: typeof send = (...args) => {
      const key = hashKey([args[0]]);
      if (underWay.current?.key === key) return underWay.current.response;
      ignoreRepeatedClick();
      const response = send(...args).finally(() => {
        if (underWay.current?.key === key) underWay.current = undefined;
      });
      underWay.current = { key, response };
      return response;
    };
    // A failure is in `error`, and goes to `onError`.
    return { mutateAsync, mutate: (...args) => void mutateAsync(...args).catch(() => {}) };
  }, [send]);
  return { ...mutation, ...senders };
}
