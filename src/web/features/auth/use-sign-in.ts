import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { useSession } from '../../session/session.js';
import { hasCode } from '../../support/errors.js';

interface Entry<Input> {
  attempt: (input: Input) => void;
  isPending: boolean;
  /** The account has two-factor sign-in, so the next attempt must carry a code. */
  needsCode: boolean;
  error: Error | null;
}

/** One way into an account: runs `enter`, then loads the session that it began. */
export function useEntry<Input extends { code?: string }>(
  enter: (input: Input) => Promise<unknown>,
  { onEntered, onFailed }: { onEntered: () => void; onFailed?: (error: Error) => void },
): Entry<Input> {
  const { reload } = useSession();
  const [needsCode, setNeedsCode] = useState(false);
  const isOnlyAsking = (error: Error | null, input?: Input): boolean =>
    hasCode(error, 'code_required') && !input?.code;

  const { mutate, isPending, error, variables } = useMutation({
    mutationFn: async (input: Input) => {
      await enter(input);
      await reload();
    },
    onSuccess: onEntered,
    onError: (failure, input) => (isOnlyAsking(failure, input) ? setNeedsCode(true) : onFailed?.(failure)),
  });
  return { attempt: mutate, isPending, needsCode, error: isOnlyAsking(error, variables) ? null : error };
}
