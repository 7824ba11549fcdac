import type { ReactNode } from 'react';
import { ADMINS_SCOPES, TOKEN_SCOPES, type TokenScope } from '../../../core/shared/contracts/index.js';
import { useAction } from '../../api/hooks.js';
import { Field, Input, Select, SelectField } from '../../components/field.js';
import { FormDialog } from '../../components/form-dialog.js';
import { SecretDialog } from '../../components/secret-dialog.js';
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
      <SecretDialog
        title="Copy your token"
        description="It is not shown again. Give it to the command line as PARAPET_TOKEN, or to the API as a bearer token."
        secret={create.data.token}
        onClose={onClose}
      />
    );
  }
  return (
    <FormDialog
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
      <Field label="Name" hint="What will use it, such as a pipeline">
        <Input name="name" required maxLength={100} autoComplete="off" />
      </Field>
      <SelectField
        label="Scope"
        name="scope"
        defaultValue="write"
        options={TOKEN_SCOPES.filter((scope) => !ADMINS_SCOPES.includes(scope) || account.role === 'admin')}
        nameOf={(scope) => SCOPES[scope]}
      />
      <Field label="Expires">
        <Select name="days" defaultValue={90}>
          {DAYS.map((days) => (
            <option key={days} value={days}>
              In {days} days
            </option>
          ))}
          <option value="never">Never</option>
        </Select>
      </Field>
    </FormDialog>
  );
}
