import type { ReactNode } from 'react';
import { encode } from 'uqr';

/** Black on white in both themes, as cameras expect. */
export function QrCode({ text, label }: { text: string; label: string }): ReactNode {
  const { size, data } = encode(text, { border: 4 });
  const squares = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : '')));
  return (
    <svg
      role="img"
      aria-label={label}
      viewBox={`0 0 ${size} ${size}`}
      shapeRendering="crispEdges"
      className="mx-auto size-48 shrink-0 rounded-lg border bg-white"
    >
      <path d={squares.join('')} fill="black" />
    </svg>
  );
}
