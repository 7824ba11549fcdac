import type { ReactNode } from 'react';
import * as ui from '../../components/index.js';

const Markdown = ui.onDemand(async () => (await import('./markdown.js')).Markdown);

/** A page's main content. Most pages have none, and then its renderer is not loaded. */
export function PageText({ text, className }: { text: string; className?: string }): ReactNode {
  if (!text.trim()) return null;
  return (
    <div className={className}>
      <ui.ErrorBoundary>
        <Markdown text={text} />
      </ui.ErrorBoundary>
    </div>
  );
}
