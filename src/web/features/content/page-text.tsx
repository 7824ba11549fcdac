import type { ReactNode } from 'react';
import { ErrorBoundary } from '../../components/error-boundary.js';
import { onDemand } from '../../components/on-demand.js';

const Markdown = onDemand(async () => (await import('./markdown.js')).Markdown);

/** A page's main content. Most pages have none, and then its renderer is not loaded. */
export function PageText({ text, className }: { text: string; className?: string }): ReactNode {
  if (!text.trim()) return null;
  return (
    <div className={className}>
      <ErrorBoundary>
        <Markdown text={text} />
      </ErrorBoundary>
    </div>
  );
}
