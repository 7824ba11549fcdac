import type { ComponentProps, ReactNode } from 'react';
import ReactMarkdown from 'react-markdown';
import { Link } from 'react-router-dom';

const OUTSIDE = /^(?:https?:\/\/|mailto:|tel:)/i;
const INSIDE = /^(?:\/(?![/\\])|#)/;
const INLINE_IMAGE = /^data:image\/(?:png|jpeg|gif|webp);base64,/;

function SafeLink({ href = '', title, children }: ComponentProps<'a'>): ReactNode {
  if (INSIDE.test(href)) {
    return (
      <Link to={href} title={title} className="link">
        {children}
      </Link>
    );
  }
  if (!OUTSIDE.test(href)) return children;
  return (
    <a href={href} title={title} target="_blank" rel="noopener noreferrer" className="link">
      {children}
    </a>
  );
}

/** An image from elsewhere would tell its host of every visitor, so only its description is shown. */
function SafeImage({ src = '', alt = '' }: ComponentProps<'img'>): ReactNode {
  return INLINE_IMAGE.test(src) ? <img src={src} alt={alt} /> : alt;
}

const COMPONENTS = { a: SafeLink, img: SafeImage };

/** HTML in the text stays text. */
export function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown">
      {/* The two components judge every URL themselves. */}
      <ReactMarkdown components={COMPONENTS} urlTransform={(url) => url}>
        {text}
      </ReactMarkdown>
    </div>
  );
}
