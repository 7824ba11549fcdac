import { useState } from 'react';
import { useSubmission } from '../../api/use-submission.js';
import { useSession } from '../../session/session.js';
import { hasCode } from '../../support/errors.js';

interface SignInState<Input> {
  attempt: (input: Input) => void;
  isPending: boolean;
  /** The account has two-factor sign-in, so the next attempt must carry a code. */
  needsCode: boolean;
  error: Error | null;
}

/** Runs a sign-in call, then loads the new session. */
export function useSignIn<Input extends { code?: string }, Response>(
  enter: (input: Input) => Promise<Response>,
  { onEntered, onFailed }: { onEntered: (response: Response) => void; onFailed?: (error: Error) => void },
): SignInState<Input> {
  const { reload } = useSession();
  const [needsCode, setNeedsCode] = useState(false);
  const isOnlyAsking = (error: Error | null, input?: Input): boolean =>
    hasCode(error, 'code_required') && !input?.code;

  const { mutate, isPending, error, variables } = useSubmission({
    mutationFn: async (input: Input) => {
      const response = await enter(input);
      await reload();
      return response;
    },
    onSuccess: onEntered,
    onError: (failure, input) => (isOnlyAsking(failure, input) ? setNeedsCode(true) : onFailed?.(failure)),
  });
  return { attempt: mutate, isPending, needsCode, error: isOnlyAsking(error, variables) ? null : error };
}
