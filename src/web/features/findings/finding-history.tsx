import type { ReactNode } from 'react';
import type { HistoryEntry } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';

/** An entry of the history, or a time that a source saw the finding. */
export type TimelineEvent = Omit<HistoryEntry, 'field'> & { field: HistoryEntry['field'] | 'sighting' };

function describeEvent({ field, value }: TimelineEvent): string {
  if (field === 'sighting') return 'saw it';
  if (field === 'note') return 'added a note';
  if (field === 'attachment') return `attached ${value}`;
  if (field === 'assignee') return `assigned it to ${value ?? 'nobody'}`;
  return `set the ${field} to ${value?.replaceAll('_', ' ')}`;
}

export function FindingHistory({ history }: { history: TimelineEvent[] }): ReactNode {
  return (
    <ol className="ml-1 flex flex-col-reverse gap-3 border-l pl-4">
      {history.map((entry, index) => (
        <li key={index} className="wrap-anywhere relative">
          <span className="absolute top-1.5 -left-[20.5px] size-2 rounded-full bg-line-strong" />
          <span className="font-medium">{entry.actor}</span> {describeEvent(entry)}{' '}
          <span className="text-muted">
            · <ui.TimeAgo at={entry.at} />
          </span>{' '}
          {entry.scan_id && <ui.TextLink to={`/results/${entry.scan_id}`}>Results</ui.TextLink>}
          {entry.note && <p className="whitespace-pre-wrap text-muted">{entry.note}</p>}
        </li>
      ))}
    </ol>
  );
}
