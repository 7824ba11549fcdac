import { type ComponentType, lazy, type ReactNode, Suspense } from 'react';
import { SkeletonRows } from '../components/states.js';

/** A component whose script is fetched when it is first shown, which keeps it out of a page's first load. */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  fallback: ReactNode = <SkeletonRows />,
): (props: Props) => ReactNode {
  const Part = lazy(async () => ({ default: await load() }));
  return (props) => (
    <Suspense fallback={fallback}>
      <Part {...props} />
    </Suspense>
  );
}
