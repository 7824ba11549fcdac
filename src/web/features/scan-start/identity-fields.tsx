import { KeyRound, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { OPTION_LABELS } from '../../../core/shared/catalogue/dashboard-wording.js';
import { type InputFile, LIMITS } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { toast } from '../../support/toast.js';
import { FileSlot } from './file-slot.js';
import { fieldOf, usualNameOf, WAYS, type Way } from './identity-options.js';

interface IdentityFieldsProps {
  id: number;
  position: number;
  /** Left out while it is the only one, which needs no name. */
  onRemove?: () => void;
}

type Named = { nameOf: (field: string) => string };

/** How one user signs in. `identityOptionsOf` reads the fields. */
export function IdentityFields({ id, position, onRemove }: IdentityFieldsProps): ReactNode {
  const draft = ui.useFormDraft();
  const nameOf = (field: string): string => fieldOf(id, field);
  const [way, setWay] = draft.field<Way>(nameOf('way'), 'password');
  const { ask, confirmation } = ui.useConfirmation();
  const remove = (): void => {
    draft.discard(nameOf(''));
    onRemove?.();
  };
  const question = {
    title: `Remove identity ${position + 1}?`,
    description: 'What you entered for it is lost.',
    action: 'Remove',
  };
  const isFilledIn = draft.edited.some((name) => name.startsWith(nameOf('')));
  return (
    <fieldset
      aria-label={`Identity ${position + 1}`}
      className={`flex min-w-0 flex-col gap-3 ${onRemove ? 'rounded-lg border p-3' : ''}`}
    >
      <input type="hidden" name="identity" value={id} />
      <div className="flex items-end gap-3">
        {onRemove && (
          <ui.InputField
            label="Name"
            name={nameOf('name')}
            placeholder={usualNameOf(position)}
            className="flex-1"
            autoComplete="off"
          />
        )}
        <ui.SelectField
          label="Signs in with"
          name={nameOf('way')}
          options={Object.keys(WAYS) as Way[]}
          nameOf={(one) => WAYS[one]}
          value={way}
          onChoose={setWay}
          className="w-44"
        />
        {onRemove && (
          <ui.IconButton
            label={`Remove identity ${position + 1}`}
            icon={X}
            onClick={isFilledIn ? () => ask(question, remove) : remove}
          />
        )}
        {confirmation}
      </div>
      {way === 'password' && <PasswordFields nameOf={nameOf} />}
      {way === 'saved' && <SavedSessionField nameOf={nameOf} />}
      {way === 'client' && <ClientFields nameOf={nameOf} />}
      <ui.TextareaField
        label={OPTION_LABELS['--header']}
        hint="One a line. They are sent to the target alone, and stored encrypted."
        name={nameOf('headers')}
        placeholder="Authorization: Bearer …"
        autoComplete="off"
        rows={2}
        spellCheck={false}
      />
    </fieldset>
  );
}

function PasswordFields({ nameOf }: Named): ReactNode {
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <ui.InputField label={OPTION_LABELS['--login-user']} name={nameOf('user')} autoComplete="off" />
      <ui.Field label="Login password">
        <ui.PasswordInput name={nameOf('password')} autoComplete="new-password" />
      </ui.Field>
      <ui.InputField
        label={OPTION_LABELS['--login-url']}
        hint="Only if the target does not lead to it."
        name={nameOf('url')}
        inputMode="url"
        autoComplete="off"
      />
      <ui.Field
        label={OPTION_LABELS.PARAPET_LOGIN_TOTP}
        hint="For two-factor sign-in: the key that an authenticator app is given."
      >
        <ui.PasswordInput name={nameOf('totp')} autoComplete="new-password" />
      </ui.Field>
    </div>
  );
}

function SavedSessionField({ nameOf }: Named): ReactNode {
  const [file, setFile] = ui.useFormDraft().field<InputFile | undefined>(nameOf('file'), undefined);
  const read = async (chosen: File): Promise<void> => {
    if (chosen.size <= LIMITS.storageStateBytes) setFile({ name: chosen.name, content: await chosen.text() });
    else
      toast({
        title: 'File Too Large',
        text: `${chosen.name} is larger than a saved session can be.`,
        destructive: true,
      });
  };
  return (
    <>
      <FileSlot
        reader="web_crawl"
        name={OPTION_LABELS['--storage-state']}
        hint="The storage state that Playwright saved after you signed in by hand"
        icon={KeyRound}
        accept=".json,application/json"
        busy={false}
        uploaded={file && { name: file.name, path: file.name }}
        onChange={() => setFile(undefined)}
        onFile={read}
      />
      <input type="hidden" name={nameOf('file')} value={file?.name ?? ''} />
      <input type="hidden" name={nameOf('state')} value={file?.content ?? ''} />
    </>
  );
}

function ClientFields({ nameOf }: Named): ReactNode {
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <ui.InputField
        label="Token URL"
        name={nameOf('token_url')}
        inputMode="url"
        autoComplete="off"
        className="sm:col-span-2"
      />
      <ui.InputField label="Client id" name={nameOf('client_id')} autoComplete="off" />
      <ui.Field label="Client secret">
        <ui.PasswordInput name={nameOf('client_secret')} autoComplete="new-password" />
      </ui.Field>
      <ui.InputField
        label="OAuth scopes"
        name={nameOf('scope')}
        hint="Optional, with spaces between them."
        autoComplete="off"
      />
      <ui.InputField label="Audience" name={nameOf('audience')} hint="Optional." autoComplete="off" />
      <ui.Checkbox name={nameOf('in_body')} label="Send the secret in the body, not in a Basic header" />
    </div>
  );
}
