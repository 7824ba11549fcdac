import type { ReactNode } from 'react';

/** A section that is dark in both themes, with battlements along its top. */
export function Wall({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="always-dark text-ink">
      <div className="h-3.5 bg-[repeating-linear-gradient(to_right,var(--pp-subtle)_0_40px,transparent_40px_64px)]" />
      <div className="bg-subtle">{children}</div>
    </div>
  );
}
