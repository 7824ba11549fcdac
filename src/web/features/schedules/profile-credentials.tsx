import { type ReactNode, useState } from 'react';
import type { ProfileCredentials, ScanProfile } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { IdentityFields } from '../scan-start/identity-fields.js';
import { identityOptionsOf } from '../scan-start/identity-options.js';

const CHOICES = { keep: 'Keep the stored ones', none: 'None', new: 'Enter credentials' } as const;
type Choice = keyof typeof CHOICES;

/** Undefined keeps the stored ones. It throws where a sign-in is half filled in. */
export function credentialsIn(form: FormData): ProfileCredentials | null | undefined {
  const choice = form.get('credentials');
  if (choice === 'new') return { ...identityOptionsOf(form), origin: String(form.get('origin')) };
  return choice === 'none' ? null : undefined;
}

export function CredentialFields({ stored }: { stored?: ScanProfile['credentials'] }): ReactNode {
  const [choice, setChoice] = useState<Choice>(stored ? 'keep' : 'none');
  const options: Choice[] = stored ? ['keep', 'new', 'none'] : ['none', 'new'];
  return (
    <>
      <ui.SelectField
        label={stored ? `Credentials (stored for ${stored.origin})` : 'Credentials'}
        name="credentials"
        value={choice}
        onChoose={setChoice}
        options={options}
        nameOf={(one) => CHOICES[one]}
      />
      {choice === 'new' && (
        <>
          <ui.InputField
            label="Site"
            hint="They go to this origin alone and are never shown again. Only you can then run the profile."
            name="origin"
            required
            placeholder="https://shop.example.com"
            defaultValue={stored?.origin}
          />
          <IdentityFields id={0} position={0} />
        </>
      )}
    </>
  );
}
