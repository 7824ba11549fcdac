import { useEffect, useState } from 'react';
import { useLocation, useNavigate } from 'react-router-dom';
import { safePath } from './next-path.js';

export interface OneTimeLink {
  kind: 'link' | 'recover';
  token: string;
  next: string | undefined;
}

function linkIn(hash: string): OneTimeLink | undefined {
  const fields = new URLSearchParams(hash.slice(1));
  const kind = fields.has('recover') ? 'recover' : 'link';
  const token = fields.get(kind);
  return token ? { kind, token, next: safePath(fields.get('next')) } : undefined;
}

/** The one-time link in the URL, and a function that discards it. It is removed from the history at once. */
export function useOneTimeLink(): [OneTimeLink | undefined, () => void] {
  const { hash, pathname } = useLocation();
  const navigate = useNavigate();
  const [link, setLink] = useState(() => linkIn(hash));
  useEffect(() => {
    const arrived = linkIn(hash);
    if (!arrived) return;
    setLink(arrived);
    void navigate(pathname, { replace: true });
  }, [hash, pathname, navigate]);
  return [link, () => setLink(undefined)];
}
