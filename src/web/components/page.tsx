import { ArrowLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { ButtonLink } from './button.js';
import { useTitle } from './root.js';

interface PageProps {
  /** The heading, and the browser's title. */
  title: string;
  badge?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** A screen inside the shell. Its children are stacked with even gaps. */
export function Page({ title, badge, description, actions, children }: PageProps): ReactNode {
  useTitle(title);
  return (
    <div className="mx-auto flex w-full max-w-7xl flex-col gap-4 px-4 py-6 lg:px-8">
      <div className="mb-1 flex flex-wrap items-center justify-between gap-x-6 gap-y-3">
        <div className="min-w-0">
          <div className="flex flex-wrap items-center gap-x-2.5">
            <h1 className="wrap-anywhere font-semibold text-xl tracking-tight">{title}</h1>
            {badge}
          </div>
          {description && <div className="wrap-anywhere mt-0.5 text-muted text-sm">{description}</div>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

export function BackToDashboard(): ReactNode {
  return (
    <ButtonLink to="/dashboard" variant="ghost" icon={ArrowLeft}>
      Back to Dashboard
    </ButtonLink>
  );
}
