import type { ReactNode } from 'react';
import { Link } from 'react-router-dom';
import type { Finding, Severity } from '../../core/shared/contracts/index.js';
import { SeverityBadge } from './severity.js';

interface SeverityListProps {
  items: readonly { id: string; severity: Severity; title: string }[];
  linkOf: (id: string) => string;
}

/** Findings or warnings, each as a link. */
export function SeverityList({ items, linkOf }: SeverityListProps): ReactNode {
  if (items.length === 0) return null;
  return (
    <ul className="flex flex-col gap-1.5">
      {items.map(({ id, severity, title }) => (
        <li key={id} className="flex items-center gap-2">
          <span className="flex w-19 shrink-0">
            <SeverityBadge severity={severity} />
          </span>
          <Link to={linkOf(id)} className="truncate hover:text-accent hover:underline">
            {title}
          </Link>
        </li>
      ))}
    </ul>
  );
}

export function FindingLine({
  severity,
  title,
  location,
}: Pick<Finding, 'severity' | 'title' | 'location'>): ReactNode {
  return (
    <>
      <span className="flex w-19 shrink-0">
        <SeverityBadge severity={severity} />
      </span>
      <span className="min-w-0 flex-1">
        <span className="block truncate font-medium text-sm">{title}</span>
        <span className="block truncate text-muted text-xs">{location}</span>
      </span>
    </>
  );
}
