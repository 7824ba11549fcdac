import { type ReactNode, Suspense, useEffect, useRef, useState } from 'react';
import { Outlet, useLocation, useNavigationType } from 'react-router-dom';
import * as ui from '../../components/index.js';
import { ProjectProvider } from '../../features/projects/current-project.js';
import { DemoProjectNotice } from '../../features/projects/demo-project-notice.js';
import { ProjectSwitcher } from '../../features/projects/project-switcher.js';
import { useWarningAlerts } from '../../features/warnings/use-warning-alerts.js';
import { RouteLoading, useSignedIn } from '../../session/guards.js';
import { Navigation } from './navigation.js';
import { TopBar } from './top-bar.js';
import { UnsavedForms } from './unsaved-forms.js';
import { UsageNote } from './usage-note.js';

function SidebarContent({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  return (
    <div className="flex h-full min-h-0 flex-col gap-4">
      <ProjectSwitcher />
      <Navigation onNavigate={onNavigate} />
      <UnsavedForms onNavigate={onNavigate} />
      <UsageNote />
    </div>
  );
}

function ScrollToTop(): ReactNode {
  const isNewVisit = useRef(useNavigationType() !== 'POP');
  useEffect(() => {
    if (isNewVisit.current) scrollTo(0, 0);
  }, []);
  return null;
}

export default function Shell(): ReactNode {
  const { account, site } = useSignedIn();
  const { pathname } = useLocation();
  const [isMenuOpen, setMenuOpen] = useState(false);
  const main = useRef<HTMLElement>(null);
  useWarningAlerts();
  const closeMenu = (): void => setMenuOpen(false);
  return (
    <ProjectProvider key={account.id}>
      <div className="flex min-h-dvh">
        <ui.Button
          className="fixed top-2 left-2 z-50 not-focus:sr-only"
          onClick={() => main.current?.focus()}
        >
          Skip to content
        </ui.Button>
        <aside className="w-56 shrink-0 border-r bg-surface max-md:hidden">
          <div className="sticky top-0 flex h-dvh flex-col px-3 pb-4">
            <div className="flex h-13 shrink-0 items-center px-1.5">
              <ui.Logo />
            </div>
            <SidebarContent />
          </div>
        </aside>
        <div className="min-w-0 flex-1">
          <TopBar onOpenMenu={() => setMenuOpen(true)} />
          <main ref={main} tabIndex={-1} className="outline-none">
            <ui.ErrorBoundary key={pathname}>
              <ScrollToTop />
              {pathname === '/scan' && <DemoProjectNotice />}
              <Suspense fallback={<RouteLoading />}>
                <Outlet />
              </Suspense>
            </ui.ErrorBoundary>
          </main>
        </div>
      </div>
      {isMenuOpen && (
        <ui.Dialog title={site.name} shape="left" onClose={closeMenu}>
          <SidebarContent onNavigate={closeMenu} />
        </ui.Dialog>
      )}
    </ProjectProvider>
  );
}
