import type { ReactNode } from 'react';
import * as ui from '../../components/index.js';
import { PageText } from './page-text.js';
import { EditedPage, usePage } from './site-pages.js';

/** The dashboard, under whatever an admin has written for its users. */
export function EditedDashboard({ children }: { children: ReactNode }): ReactNode {
  const { title, description, content } = usePage('dashboard');
  return (
    <EditedPage page="dashboard">
      {(title + description + content).trim() && (
        <div className="mx-auto w-full max-w-7xl px-4 pt-6 lg:px-8">
          <aside aria-label="Notice" className={`${ui.CARD} wrap-anywhere flex flex-col gap-1 p-4 text-sm`}>
            {title && <h2 className="font-semibold text-base">{title}</h2>}
            {description && <p className="text-muted">{description}</p>}
            <PageText text={content} />
          </aside>
        </div>
      )}
      {children}
    </EditedPage>
  );
}
