import { Check } from 'lucide-react';
import type { ReactNode } from 'react';

export function FeatureList({ features }: { features: readonly string[] }): ReactNode {
  return (
    <ul className="flex flex-col gap-2 text-sm">
      {features.map((feature) => (
        <li key={feature} className="flex gap-2">
          <Check className="mt-0.5 text-accent" />
          <span>{feature}</span>
        </li>
      ))}
    </ul>
  );
}
