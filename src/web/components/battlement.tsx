import type { ReactNode } from 'react';

/** The top of a wall: the edge of a section whose background is `subtle`. */
export function Battlement(): ReactNode {
  return (
    <div
      aria-hidden="true"
      className="h-3.5 bg-[repeating-linear-gradient(to_right,var(--pp-subtle)_0_40px,transparent_40px_64px)]"
    />
  );
}
