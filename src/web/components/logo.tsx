import { type ReactNode, use } from 'react';
import { Link } from 'react-router-dom';
import { SiteName } from './site-names.js';

/** A shield with battlements and an arrow slit. */
export function LogoMark({ className = 'size-6' }: { className?: string }): ReactNode {
  return (
    <svg viewBox="0 0 32 32" aria-hidden="true" className={`shrink-0 fill-accent ${className}`}>
      <path
        fillRule="evenodd"
        d="M4 3h6v4h3V3h6v4h3V3h6v13c0 6.5-4.6 11.3-12 14C8.6 27.3 4 22.5 4 16Zm12 9a2 2 0 0 0-2 2v8h4v-8a2 2 0 0 0-2-2Z"
      />
    </svg>
  );
}

export function Logo(): ReactNode {
  return (
    <Link
      to="/"
      className="flex w-fit min-w-0 items-center gap-2 rounded-sm font-semibold text-lg tracking-tight"
    >
      <LogoMark />
      <span className="truncate">{use(SiteName)}</span>
    </Link>
  );
}
