import type { ReactNode } from 'react';

export function FixSteps({ steps }: { steps: readonly string[] }): ReactNode {
  return (
    <ol className="flex flex-col gap-2.5 text-sm">
      {steps.map((step, index) => (
        <li key={step} className="flex gap-2.5">
          <span className="grid size-5 shrink-0 place-items-center rounded-full bg-accent-soft font-medium text-accent text-xs">
            {index + 1}
          </span>
          <span className="wrap-anywhere min-w-0 whitespace-pre-wrap">{step}</span>
        </li>
      ))}
    </ol>
  );
}
