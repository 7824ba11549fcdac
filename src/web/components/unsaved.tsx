import type { ReactNode } from 'react';
import { Badge } from './badge.js';
import { ConfirmButton } from './confirm-button.js';
import type { Draft } from './draft.js';

const QUESTION = {
  title: 'Discard your changes?',
  description: 'The form goes back to how it was before you changed it.',
  action: 'Discard',
};

/** Beside a form's button: says that its draft is not saved, and offers to discard it. */
export function Unsaved({ draft, text = 'Not saved' }: { draft: Draft; text?: string }): ReactNode {
  if (!draft.isEdited) return null;
  return (
    <>
      <ConfirmButton variant="ghost" question={QUESTION} onConfirm={() => draft.discard()}>
        Discard changes
      </ConfirmButton>
      {text && <Badge tone="warning">{text}</Badge>}
    </>
  );
}
