import type { ComponentProps, ReactNode } from 'react';
import ReactMarkdown from 'react-markdown';
import * as ui from '../../components/index.js';

const EXTERNAL_URL = /^(?:https?:\/\/|mailto:|tel:)/i;
const INTERNAL_URL = /^(?:\/(?![/\\])|#)/;
const INLINE_IMAGE = /^data:image\/(?:png|jpeg|gif|webp);base64,/;

function SafeLink({ href = '', title, children }: ComponentProps<'a'>): ReactNode {
  if (INTERNAL_URL.test(href)) {
    return (
      <ui.TextLink to={href} title={title}>
        {children}
      </ui.TextLink>
    );
  }
  if (!EXTERNAL_URL.test(href)) return children;
  return (
    <a href={href} title={title} target="_blank" rel="noopener noreferrer" className="link">
      {children}
    </a>
  );
}

/** An external image would reveal every visitor to its host, so only its alt text is shown. */
function SafeImage({ src = '', alt = '' }: ComponentProps<'img'>): ReactNode {
  return INLINE_IMAGE.test(src) ? <img src={src} alt={alt} /> : alt;
}

const COMPONENTS = { a: SafeLink, img: SafeImage };

/** HTML in the text stays text. */
export function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown">
      {/* SafeLink and SafeImage validate every URL themselves. */}
      <ReactMarkdown components={COMPONENTS} urlTransform={(url) => url}>
        {text}
      </ReactMarkdown>
    </div>
  );
}
