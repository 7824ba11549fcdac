import type { ReactNode } from 'react';
import { ADDRESS_TAKEN } from '../../../core/shared/catalogue/site.js';
import type { InputOf } from '../../../core/shared/contracts/index.js';
import { call } from '../../api/client.js';
import { useSubmission } from '../../api/use-submission.js';
import * as ui from '../../components/index.js';
import { type Site, useSession } from '../../session/session.js';
import { hasCode } from '../../support/errors.js';
import { onFields } from '../../support/forms.js';
import { toast, toastError } from '../../support/toast.js';
import { AuthCard, TextButton } from './auth-layout.js';

interface SignUpProps {
  site: Site;
  next: string;
  /** An invitation allows sign-up while registration is off, for its e-mail address if it names one. */
  invitation?: { token: string; email: string | null };
  onSignIn: () => void;
}

export function SignUpForm({ site, next, invitation, onSignIn }: SignUpProps): ReactNode {
  const { reload } = useSession();
  const signUp = useSubmission({
    mutationFn: async (input: Omit<InputOf<'signUpInvited'>, 'token'>) => {
      const { confirm_by_mail } = await (invitation
        ? call('signUpInvited', { ...input, token: invitation.token })
        : call('signUp', { ...input, redirect_to: next }));
      if (confirm_by_mail) return 'mailed';
      await call('signIn', { email: input.email, password: input.password, cookies: true }).catch((error) => {
        throw hasCode(error, 'unauthenticated', 'code_required') ? new Error(ADDRESS_TAKEN) : error;
      });
      await reload();
      toast({ title: 'Account Ready', text: `Welcome to ${site.name}!` });
      return 'signed-in';
    },
    onError: (error) => toastError('Sign-up Failed', error),
  });
  const other = (
    <>
      Already have an account? <TextButton onClick={onSignIn}>Sign in</TextButton>
    </>
  );
  if (signUp.data === 'mailed') {
    const text = `We have written to ${signUp.variables?.email}. Open the link in that message to go on.`;
    return <AuthCard title="Check your e-mail" text={text} other={other} />;
  }
  const submit = onFields((field) =>
    signUp.mutate({ full_name: field('name'), email: field('email'), password: field('password') }),
  );
  return (
    <AuthCard
      title="Create your account"
      text={invitation ? 'Then join the team.' : 'Then watch a real scan of the practice site.'}
      other={other}
    >
      <form className="flex flex-col gap-4" onSubmit={submit}>
        <ui.InputField label="Full name" hint="Optional" name="name" maxLength={100} autoComplete="name" />
        <ui.EmailField defaultValue={invitation?.email ?? undefined} />
        <ui.NewPasswordField label="Password" minLength={site.password_min_length} />
        <ui.Button type="submit" variant="primary" busy={signUp.isPending} className="mt-1">
          {signUp.isPending ? 'Signing up...' : 'Sign Up'}
        </ui.Button>
      </form>
    </AuthCard>
  );
}
