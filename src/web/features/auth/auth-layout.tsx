import type { ReactNode } from 'react';
import * as ui from '../../components/index.js';

export function AuthLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="flex min-h-dvh flex-col">
      <header className="flex h-15 items-center justify-between px-4 sm:px-6">
        <ui.Logo />
        <ui.ThemeToggle />
      </header>
      <main className="mx-auto flex w-full max-w-104 flex-1 flex-col justify-center gap-4 px-4 pt-4 pb-16">
        {children}
      </main>
      <footer>
        <ui.Wall>
          <p className="px-4 py-6 text-center text-muted text-xs">
            Scan only what you own or are authorised to test.
          </p>
        </ui.Wall>
      </footer>
    </div>
  );
}

interface AuthCardProps {
  title: string;
  text: string;
  /** The link to another form, under the card. */
  other?: ReactNode;
  children?: ReactNode;
}

export function AuthCard({ title, text, other, children }: AuthCardProps): ReactNode {
  ui.useTitle(title);
  return (
    <>
      <div className={`${ui.CARD} p-6 sm:p-8`}>
        <h1 className="font-semibold text-xl tracking-tight">{title}</h1>
        <p className="wrap-anywhere mt-1 text-muted text-sm">{text}</p>
        {children && <div className="mt-6">{children}</div>}
      </div>
      {other && <p className="text-center text-muted text-sm">{other}</p>}
    </>
  );
}

export function TextButton({ onClick, children }: { onClick: () => void; children: string }): ReactNode {
  return (
    <button type="button" className="link" onClick={onClick}>
      {children}
    </button>
  );
}
