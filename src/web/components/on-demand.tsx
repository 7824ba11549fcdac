import { type ComponentType, lazy, type ReactNode, Suspense } from 'react';

/** A component whose script is loaded when it is first shown, without hiding the page meanwhile. */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  const Loaded: ComponentType<Props> = lazy(async () => ({ default: await load() }));
  return (props): ReactNode => (
    <Suspense fallback={<span data-loading />}>
      <Loaded {...props} />
    </Suspense>
  );
}
