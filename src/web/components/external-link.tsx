import type { ReactNode } from 'react';

/** A link if it is an http or https URL, and plain text if it is anything else. */
export function ExternalLink({ url }: { url: string }): ReactNode {
  if (!/^https?:\/\/\S+$/i.test(url)) return url;
  return (
    <a href={url} target="_blank" rel="noopener noreferrer" className="link">
      {url}
    </a>
  );
}
