import { type ReactNode, useEffect } from 'react';
import { useLocation, useNavigationType } from 'react-router-dom';
import { EDITED_PAGES, type PageId } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { useSession } from '../../session/session.js';
import { EditedPage, useSiteContent } from '../content/site-pages.js';
import { Footer } from './footer.js';
import { Header } from './header.js';

interface PublicPageProps {
  page: PageId;
  children: ReactNode;
}

function useScrollToSection(isReady: boolean): void {
  const location = useLocation();
  const isNewVisit = useNavigationType() === 'PUSH';
  useEffect(() => {
    if (isReady && location.hash) document.getElementById(location.hash.slice(1))?.scrollIntoView();
    else if (isNewVisit) scrollTo(0, 0);
  }, [isReady, location, isNewVisit]);
}

function Frame({ page, children }: PublicPageProps): ReactNode {
  const { site, error, reload } = useSession();
  ui.useTitle(EDITED_PAGES[page].tab);
  useScrollToSection(site !== undefined);
  return (
    <div className="flex min-h-dvh flex-col">
      <Header />
      <main className="flex-1">
        {error && <ui.ErrorState title="Could not reach the server" error={error} onRetry={reload} />}
        {children}
      </main>
      <Footer />
    </div>
  );
}

/** The page waits for the admin's text, so that the default text does not flash first. */
export function PublicPage(props: PublicPageProps): ReactNode {
  if (!useSiteContent().isFetched) return <ui.LoadingScreen />;
  return (
    <EditedPage page={props.page}>
      <Frame {...props} />
    </EditedPage>
  );
}
