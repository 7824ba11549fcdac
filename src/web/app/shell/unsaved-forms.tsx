import type { ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { useProject } from '../../features/projects/current-project.js';
import { useKeptDrafts } from '../../support/kept-drafts.js';

/** Leads back to each form that holds something unsaved. */
export function UnsavedForms({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const drafts = [...useKeptDrafts()];
  const { selectProject } = useProject();
  if (drafts.length === 0) return null;
  return (
    <nav aria-label="Unsaved forms" className="flex min-h-0 flex-col gap-1 overflow-y-auto px-2.5 text-xs">
      <p className="font-medium text-muted">Unsaved forms</p>
      {drafts.map(([key, { label, path, projectId }]) => (
        <Link
          key={key}
          to={path}
          className="link shrink-0 truncate py-1"
          onClick={() => {
            if (projectId) selectProject(projectId);
            onNavigate?.();
          }}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
