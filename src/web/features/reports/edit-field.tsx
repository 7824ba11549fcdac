import type { ChangeEvent, ReactNode } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import { isEngagementField, MAX_DRAFT_LENGTHS } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import type { Edits, Subject } from './use-edits.js';

export const FIELD_LABELS: Record<Subject['field'], string> = {
  title: 'Title',
  classification: 'Classification',
  summary: 'Summary',
  client: 'Client',
  tester: 'Tester',
  start: 'First day',
  end: 'Last day',
  logo: 'Logo',
  description: 'Description',
  advice: 'Advice',
  cause: 'Cause',
};

interface EditFieldProps {
  edits: Edits;
  subject: Subject;
  /** Makes it a text area. */
  rows?: number;
  type?: 'date';
  placeholder?: string;
  hint?: ReactNode;
}

/** It has no `maxLength`, which would cut pasted text without a word. */
export function EditField({ edits, subject, rows, type, ...rest }: EditFieldProps): ReactNode {
  const { field } = subject;
  const value = edits.textOf(subject);
  const max = isEngagementField(field) ? Infinity : MAX_DRAFT_LENGTHS[field];
  const props = {
    ...rest,
    label: FIELD_LABELS[field],
    value,
    dir: 'auto',
    error: value.trim().length > max ? `Shorten this to ${formatNumber(max)} characters.` : undefined,
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      edits.type(subject, target.value),
  };
  return rows ? <ui.TextareaField {...props} rows={rows} /> : <ui.InputField {...props} type={type} />;
}
