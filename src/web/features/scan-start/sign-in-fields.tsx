import { LogIn, UserPlus } from 'lucide-react';
import { type MouseEvent, type ReactNode, useState } from 'react';
import { inDashboardWords } from '../../../core/shared/catalogue/dashboard-wording.js';
import { MAX_IDENTITIES, MESSAGES, type SignInResult } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { toast, toastError } from '../../support/toast.js';
import { useProject } from '../projects/current-project.js';
import { advancedOptionsOf } from './advanced-options.js';
import { IdentityFields } from './identity-fields.js';
import { useAuthorizedAction } from './use-authorized-action.js';

const OUTCOMES = {
  signed_in: { tone: 'success', title: 'Signed in' },
  failed: { tone: 'danger', title: 'Not signed in' },
  untested: { tone: 'neutral', title: 'Not tested' },
} as const;

/** The identities of a scan, and the button that tries them. It lies in the scan's form, and reads the rest of that. */
export function SignInFields(): ReactNode {
  const { project } = useProject();
  const [ids, setIds] = ui.useFormDraft().field('identities', [0]);
  const [results, setResults] = useState<SignInResult[]>([]);
  const { start, isPending, error, confirmation } = useAuthorizedAction('testSignIn', {
    onSuccess: ({ identities }) => setResults(identities),
  });
  const test = ({ currentTarget }: MouseEvent<HTMLButtonElement>): void => {
    const form = new FormData(currentTarget.form ?? undefined);
    const target = String(form.get('target') ?? '').trim();
    setResults([]);
    try {
      if (target) start({ ...advancedOptionsOf(form), project: project.id, target });
      else toast({ ...MESSAGES.noTarget, destructive: true });
    } catch (mistake) {
      toastError('Test Failed', mistake);
    }
  };
  const remove = (id: number) => (): void => setIds(ids.filter((other) => other !== id));

  return (
    <>
      {ids.length > 1 && (
        <p className="text-muted text-sm">The first crawls and probes. The others test access control.</p>
      )}
      {ids.map((id, position) => (
        <IdentityFields
          key={id}
          id={id}
          position={position}
          onRemove={ids.length > 1 ? remove(id) : undefined}
        />
      ))}
      <div className="flex flex-wrap gap-2">
        <ui.Button icon={LogIn} busy={isPending} onClick={test}>
          Test sign-in
        </ui.Button>
        <ui.Button
          icon={UserPlus}
          disabled={ids.length >= MAX_IDENTITIES}
          onClick={() => setIds([...ids, Math.max(...ids) + 1])}
        >
          Add identity
        </ui.Button>
      </div>
      <ui.FormError error={error} />
      {results.map(({ name, status, message, screenshot }) => (
        <ui.Alert
          key={name}
          tone={OUTCOMES[status].tone}
          title={`${OUTCOMES[status].title}${results.length > 1 ? `: ${name}` : ''}`}
        >
          {inDashboardWords(message)}
          {screenshot && (
            <img
              src={`data:image/png;base64,${screenshot}`}
              alt="The page at which the sign-in failed"
              className="mt-2 rounded-md border"
            />
          )}
        </ui.Alert>
      ))}
      {confirmation}
    </>
  );
}
