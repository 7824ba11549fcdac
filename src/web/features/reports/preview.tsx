import { type MouseEvent, type ReactNode, useEffect, useRef } from 'react';

const MARGIN = 24;

/** The page is narrower here than in a window of its own. */
const FITTED =
  '.sheet { max-width: none; padding: 1.5rem; font-size: 13px; } article { content-visibility: visible; }';

interface PreviewProps {
  html: string;
  css: string;
  /** Of the part that is being edited, which is scrolled to. Without one, that is the title page. */
  heading: string | undefined;
}

/**
 * The HTML report, which the server has escaped. A shadow root keeps its style apart, since the content security policy
 * allows neither a frame nor an inline style sheet.
 */
export function Preview({ html, css, heading }: PreviewProps): ReactNode {
  const host = useRef<HTMLElement>(null);
  useEffect(() => {
    const root = host.current?.shadowRoot ?? host.current?.attachShadow({ mode: 'open' });
    if (!root) return;
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css + FITTED);
    root.adoptedStyleSheets = [sheet];
    root.innerHTML = `<div class="sheet">${html}</div>`;
    for (const link of root.querySelectorAll<HTMLAnchorElement>('a:not([href^="#"])')) link.target = '_blank';
  }, [html, css]);

  // Again when the report changes, since a new title is in it only then.
  useEffect(() => {
    const view = host.current;
    if (!view || html === '') return;
    const headings = [...(view.shadowRoot?.querySelectorAll('h2, h3 bdi') ?? [])];
    const found = headings.find(({ textContent }) => textContent === heading?.trim());
    if (found)
      view.scrollBy(0, found.getBoundingClientRect().top - view.getBoundingClientRect().top - MARGIN);
    else if (heading === undefined) view.scrollTo(0, 0);
  }, [html, heading]);

  // The browser looks for an anchor only outside the shadow root.
  const followAnchor = (event: MouseEvent): void => {
    const href = (event.nativeEvent.composedPath()[0] as Element).closest('a')?.getAttribute('href');
    if (!href?.startsWith('#')) return;
    event.preventDefault();
    host.current?.shadowRoot?.getElementById(href.slice(1))?.scrollIntoView();
  };
  return (
    <section
      ref={host}
      aria-label="Preview"
      className="overflow-auto lg:max-h-[calc(100dvh-5rem)]"
      onClickCapture={followAnchor}
    />
  );
}
