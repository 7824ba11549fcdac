import type { ReactNode } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import * as ui from '../../components/index.js';
import { messageOf } from '../../support/errors.js';
import { withDots } from '../../support/format.js';
import { ACTIONS, sizeOf } from './actions.js';
import type { Decision } from './decisions.js';

export interface Failure extends Decision {
  key: number;
  error: unknown;
}

interface TriageFailuresProps {
  failures: readonly Failure[];
  rows: readonly { id: string; title: string }[];
  retry: (failure: Failure) => void;
  dismiss: (failure: Failure) => void;
}

/** Each decision that was undone, with what was typed for it. */
export function TriageFailures({ failures, rows, retry, dismiss }: TriageFailuresProps): ReactNode {
  return failures.map((failure) => {
    const { subject, change, error, key } = failure;
    const { status, until, severity, assignee, reason, note } = change;
    const only = Array.isArray(subject) && subject.length === 1 && rows.find(({ id }) => id === subject[0]);
    const name = only ? only.title : plural(sizeOf(subject), 'finding');
    return (
      <ui.Alert key={key} tone="danger" title={`Not saved: ${name}`} className="mx-4 my-3">
        <p className="whitespace-pre-wrap">
          {withDots(status && ACTIONS[status].label, until, severity, assignee, reason, note)}
        </p>
        <p>{messageOf(error)}</p>
        <div className="mt-2 flex gap-2">
          <ui.Button size="sm" onClick={() => retry(failure)}>
            Try Again
          </ui.Button>
          <ui.Button size="sm" onClick={() => dismiss(failure)}>
            Discard
          </ui.Button>
        </div>
      </ui.Alert>
    );
  });
}
