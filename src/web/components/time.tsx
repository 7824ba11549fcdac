import type { ReactNode } from 'react';
import { formatDateTime, formatRelative } from '../support/format.js';

export function TimeAgo({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} title={formatDateTime(at)} className="whitespace-nowrap">
      {formatRelative(at)}
    </time>
  );
}
