import type { ReactNode } from 'react';
import { ADMINS_SCOPES, TOKEN_SCOPES, type TokenScope } from '../../../core/shared/contracts/index.js';
import { useAction } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { useSignedIn } from '../../session/guards.js';

const SCOPES: Record<TokenScope, string> = {
  metrics: 'Metrics: only /metrics, for Prometheus',
  read: 'Read: scans, findings and reports',
  write: 'Write: also start scans and triage',
  admin: 'Admin: also users and settings',
};

const DAYS = [7, 30, 90, 365];

export function NewTokenDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { account } = useSignedIn();
  const create = useAction('createToken', { refreshes: ['listTokens'] });
  if (create.data) {
    return (
      <ui.SecretDialog
        title="Copy your token"
        description="It is not shown again. Give it to the command line as PARAPET_TOKEN, or to the API as a bearer token."
        secret={create.data.token}
        onClose={onClose}
      />
    );
  }
  return (
    <ui.FormDialog
      title="New API token"
      submit="Create token"
      action={create}
      onSubmit={(field) =>
        create.mutate({
          name: field('name'),
          scope: field('scope') as TokenScope,
          expires_in_days: Number(field('days')) || null,
        })
      }
      onClose={onClose}
    >
      <ui.Field label="Name" hint="What will use it, such as a pipeline">
        <ui.Input name="name" required maxLength={100} autoComplete="off" />
      </ui.Field>
      <ui.SelectField
        label="Scope"
        name="scope"
        defaultValue="write"
        options={TOKEN_SCOPES.filter((scope) => !ADMINS_SCOPES.includes(scope) || account.role === 'admin')}
        nameOf={(scope) => SCOPES[scope]}
      />
      <ui.Field label="Expires">
        <ui.Select name="days" defaultValue={90}>
          {DAYS.map((days) => (
            <option key={days} value={days}>
              In {days} days
            </option>
          ))}
          <option value="never">Never</option>
        </ui.Select>
      </ui.Field>
    </ui.FormDialog>
  );
}
