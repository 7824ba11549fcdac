import type { ReactNode } from 'react';
import * as ui from '../../components/index.js';

export function NotFoundPage(): ReactNode {
  ui.useTitle('Page not found');
  return (
    <main className="flex min-h-dvh flex-col items-center justify-center px-6 text-center">
      <ui.LogoMark className="size-12" />
      <p className="mt-6 font-mono text-muted text-sm">404</p>
      <h1 className="mt-1 font-semibold text-2xl tracking-tight">Oops! Page not found</h1>
      <p className="mt-2 text-muted">Nothing is at this address. The link may be old or mistyped.</p>
      <ui.ButtonLink to="/" variant="primary" className="mt-6">
        Return to Home
      </ui.ButtonLink>
    </main>
  );
}
