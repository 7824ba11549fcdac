import { Check, Minus } from 'lucide-react';
import type { ReactNode } from 'react';
import { cx } from '../support/classes.js';

export interface Feature {
  text: string;
  /** Why it cannot be had, if it cannot. */
  lack?: string;
}

export function FeatureList({ features }: { features: Feature[] }): ReactNode {
  return (
    <ul className="flex flex-col gap-2 text-sm">
      {features.map(({ text, lack }) => (
        <li key={text} className={cx('flex gap-2', lack && 'text-muted')}>
          {lack ? <Minus className="mt-0.5" /> : <Check className="mt-0.5 text-accent" />}
          <span>
            {text} {lack && <span className="text-xs">({lack})</span>}
          </span>
        </li>
      ))}
    </ul>
  );
}
