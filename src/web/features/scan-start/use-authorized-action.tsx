import { type ReactNode, useState } from 'react';
import type { InputOf } from '../../../core/shared/contracts/index.js';
import { type ActionOptions, useAction } from '../../api/hooks.js';
import { hasCode } from '../../support/errors.js';
import { AuthorizationDialog } from './authorization-dialog.js';

type Authorizable =
  | 'startScan'
  | 'testSignIn'
  | 'addSteps'
  | 'startLiveScan'
  | 'scanAsset'
  | 'startMonitoring'
  | 'createSchedule'
  | 'updateSchedule';

export interface AuthorizedAction<Name extends Authorizable> {
  start: (input: InputOf<Name>) => void;
  isPending: boolean;
  error: Error | null;
  /** The dialog that asks for authorisation before the first scan of a public host. The caller renders it. */
  confirmation: ReactNode;
}

/** An action that the server may answer by asking whether the user is authorised. */
export function useAuthorizedAction<Name extends Authorizable>(
  name: Name,
  { onRefusal, ...options }: Omit<ActionOptions<Name>, 'failure'> & { onRefusal?: (error: Error) => void },
): AuthorizedAction<Name> {
  const [question, setQuestion] = useState<{ input: InputOf<Name>; hosts: string[] }>();
  const { mutate, isPending, error } = useAction(name, options);
  const start = (input: InputOf<Name>): void =>
    mutate(input, {
      onSuccess: () => setQuestion(undefined),
      onError: (refusal) => {
        if (hasCode(refusal, 'authorization_required'))
          return setQuestion({ input, hosts: refusal.subjects });
        setQuestion(undefined);
        onRefusal?.(refusal);
      },
    });
  const confirmation = question && (
    <AuthorizationDialog
      hosts={question.hosts}
      isPending={isPending}
      onConfirm={() => start({ ...question.input, authorized: true })}
      onClose={() => setQuestion(undefined)}
    />
  );
  return { start, isPending, error: hasCode(error, 'authorization_required') ? null : error, confirmation };
}
