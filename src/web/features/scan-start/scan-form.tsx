import { type KeyboardEvent, type ReactNode, useEffect } from 'react';
import { useSearchParams } from 'react-router-dom';
import {
  type InputFile,
  MESSAGES,
  type StepId,
  UPLOAD_KINDS,
  UPLOAD_READERS,
  type UploadKind,
} from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { onFields } from '../../support/forms.js';
import { toast, toastError } from '../../support/toast.js';
import { useProject } from '../projects/current-project.js';
import { AdvancedCard } from './advanced-card.js';
import { advancedOptionsOf } from './advanced-options.js';
import { ApiField } from './api-field.js';
import { AppField } from './app-field.js';
import type { Uploaded } from './file-slot.js';
import { allowedOf, type StepOffer } from './steps.js';
import { explainLock, StepsCard } from './steps-card.js';
import { SummaryCard } from './summary-card.js';
import { UploadField } from './upload-field.js';
import { useStartScan } from './use-start-scan.js';

type FileKind = UploadKind | 'app';

/** The browser submits nothing while the button is disabled, and so would not say what is missing. */
function submitOnEnter(event: KeyboardEvent<HTMLInputElement>): void {
  if (event.key !== 'Enter') return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

export function ScanForm({ offers, asked }: { offers: StepOffer[]; asked: StepId[] }): ReactNode {
  const { project } = useProject();
  const [query] = useSearchParams();
  // A link that names a target has a draft of its own, so that it never gets another target's credentials.
  const linked = query.get('target') ?? '';
  const draft = ui.useKeptDraft({
    label: linked ? `Scan of ${linked}` : 'Scan not started',
    path: query.size > 0 ? `/scan?${query}` : '/scan',
  });
  const [typed, setTyped] = draft.field('target', linked);
  const [chosenSteps, setSteps] = draft.field('steps', allowedOf(offers, asked));
  const steps = allowedOf(offers, chosenSteps);
  const [uploads, setUploads] = draft.field<Partial<Record<FileKind, Uploaded>>>('uploads', {});
  const [apiFiles, setApiFiles] = draft.field<InputFile[] | undefined>('openapi', undefined);
  const { start, confirmation, ...state } = useStartScan(undefined, draft.discard);
  useEffect(() => explainLock(offers, asked), [offers, asked]);

  const target = typed.trim();
  const subject = target || (uploads.app?.name ?? '');
  const takesApps = allowedOf(offers, [UPLOAD_READERS.app]).length > 0;
  const files = Object.values(uploads).filter((file) => file !== undefined);
  const keep = (kind: FileKind, uploaded: Uploaded | undefined): void => {
    setUploads((others) => ({ ...others, [kind]: uploaded }));
    if (uploaded) setSteps((chosen) => allowedOf(offers, [...chosen, UPLOAD_READERS[kind]]));
  };
  const keepApiFiles = (chosen: InputFile[] | undefined): void => {
    setApiFiles(chosen);
    if (chosen) setSteps((others) => allowedOf(offers, [...others, 'api_endpoint_discovery']));
  };
  const names = [...files, ...(apiFiles ?? [])].map(({ name }) => name);
  const submit = (form: HTMLFormElement): void => {
    const missing = subject ? steps.length + files.length === 0 && MESSAGES.noSteps : MESSAGES.noTarget;
    if (missing) toast({ ...missing, destructive: true });
    if (missing || state.isPending) return;
    try {
      const options = advancedOptionsOf(new FormData(form));
      start({
        ...options,
        openapi: apiFiles,
        project: project.id,
        target: target || undefined,
        steps,
        uploads: files.map(({ path }) => path),
      });
    } catch (error) {
      toastError('Scan Failed', error);
    }
  };

  return (
    <ui.DraftForm
      draft={draft}
      onSubmit={onFields((_, form) => submit(form))}
      className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,1fr)_18rem]"
    >
      <div className="flex min-w-0 flex-col gap-4">
        <ui.Card>
          <ui.Field
            label="Target"
            hint="A URL, host name, IP address or range. Separate several with a comma and a space."
          >
            <ui.Input
              name="target"
              autoFocus
              autoCapitalize="none"
              spellCheck={false}
              placeholder="example.com or 192.0.2.10"
              className="font-mono"
              value={typed}
              onChange={(event) => setTyped(event.target.value)}
              onKeyDown={submitOnEnter}
            />
          </ui.Field>
        </ui.Card>
        <StepsCard offers={offers} chosen={steps} onChange={setSteps} />
        <ui.Card title="Files">
          <div className="grid gap-2 sm:grid-cols-2">
            {UPLOAD_KINDS.map((kind) => (
              <UploadField
                key={kind}
                kind={kind}
                uploaded={uploads[kind]}
                onChange={(uploaded) => keep(kind, uploaded)}
              />
            ))}
            <ApiField files={apiFiles} onChange={keepApiFiles} />
            {takesApps && <AppField uploaded={uploads.app} onChange={(uploaded) => keep('app', uploaded)} />}
          </div>
        </ui.Card>
        <AdvancedCard />
      </div>
      <SummaryCard target={subject} steps={steps} files={[...new Set(names)]} {...state} />
      {confirmation}
    </ui.DraftForm>
  );
}
