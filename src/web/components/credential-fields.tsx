import type { ReactNode } from 'react';
import { Field, Input, PasswordInput } from './field.js';

export function EmailField({ defaultValue }: { defaultValue?: string }): ReactNode {
  return (
    <Field label="Email">
      <Input name="email" type="email" required autoComplete="username" defaultValue={defaultValue} />
    </Field>
  );
}

export function PasswordField({ label = 'Password', name = 'password' }): ReactNode {
  return (
    <Field label={label}>
      <PasswordInput name={name} required autoComplete="current-password" />
    </Field>
  );
}

export function NewPasswordField({ label, minLength }: { label: string; minLength: number }): ReactNode {
  return (
    <Field label={label} hint={`At least ${minLength} characters`}>
      <PasswordInput name="password" required minLength={minLength} autoComplete="new-password" />
    </Field>
  );
}

export function CodeField({
  hint = 'From your authenticator app, or one of your recovery codes',
  autoFocus = false,
}): ReactNode {
  return (
    <Field label="Authentication code" hint={hint}>
      <Input name="code" required autoComplete="one-time-code" autoFocus={autoFocus} className="font-mono" />
    </Field>
  );
}
