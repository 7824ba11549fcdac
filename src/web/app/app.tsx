import { QueryClientProvider } from '@tanstack/react-query';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import { BrowserRouter, Route, Routes } from 'react-router-dom';
import { setApiUrl } from '../api/client.js';
import { createQueryClient } from '../api/hooks.js';
import * as ui from '../components/index.js';
import { NotFoundPage } from '../features/not-found/not-found-page.js';
import { RequireAccount, RequireAdmin, RouteLoading } from '../session/guards.js';
import { SessionProvider } from '../session/session.js';
import { HostedRouter } from './hosted-router.js';
import { Interstitials } from './interstitials.js';
import { type PageRoute, ROUTES } from './routes.js';

const Shell = lazy(() => import('./shell/shell.js'));

function routesFor(...levels: PageRoute['access'][]): ReactNode {
  return Object.entries(ROUTES)
    .filter(([, { access }]) => levels.includes(access))
    .map(([path, { access, Screen }]) => {
      const screen = <Screen />;
      const element = access === 'admin' ? <RequireAdmin>{screen}</RequireAdmin> : screen;
      return <Route key={path} path={path} element={element} />;
    });
}

interface AppProps {
  basePath: string;
  apiUrl: string;
  ownsPage: boolean;
}

export function App({ basePath, apiUrl, ownsPage }: AppProps): ReactNode {
  setApiUrl(apiUrl);
  const [client] = useState(createQueryClient);
  const Router = ownsPage ? BrowserRouter : HostedRouter;
  const shell = (
    <RequireAccount>
      <Shell />
    </RequireAccount>
  );
  return (
    <ui.Root ownsPage={ownsPage}>
      <QueryClientProvider client={client}>
        <Router basename={basePath}>
          <SessionProvider>
            <ui.ErrorBoundary>
              <Suspense fallback={<RouteLoading />}>
                <Interstitials>
                  <Routes>
                    {routesFor('public')}
                    <Route element={shell}>{routesFor('user', 'admin')}</Route>
                    <Route path="*" element={<NotFoundPage />} />
                  </Routes>
                </Interstitials>
              </Suspense>
            </ui.ErrorBoundary>
          </SessionProvider>
        </Router>
      </QueryClientProvider>
      <ui.Toaster />
    </ui.Root>
  );
}
