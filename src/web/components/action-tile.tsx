import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router-dom';
import { Badge } from './badge.js';

interface ActionTileProps {
  name: string;
  text: string;
  icon: LucideIcon;
  /** A path to link to, or a click handler. */
  to: string | (() => void);
  /** Why the tile is disabled, in a word or two. */
  obstacle?: string;
}

export function ActionTile({ name, text, icon: Icon, to, obstacle }: ActionTileProps): ReactNode {
  const navigate = useNavigate();
  return (
    <button
      type="button"
      disabled={obstacle !== undefined}
      onClick={() => (typeof to === 'string' ? navigate(to) : to())}
      className="group flex items-start gap-3 rounded-lg border p-3 text-left transition-colors enabled:hover:border-accent disabled:cursor-not-allowed disabled:bg-canvas"
    >
      <span className="grid size-8 shrink-0 place-items-center rounded-md bg-accent-soft text-accent group-disabled:bg-subtle group-disabled:text-muted">
        <Icon />
      </span>
      <span className="min-w-0 flex-1">
        <span className="flex flex-wrap items-center justify-between gap-x-2 font-medium text-sm group-disabled:text-muted">
          {name} {obstacle && <Badge>{obstacle}</Badge>}
        </span>{' '}
        <span className="mt-0.5 block text-muted text-xs">{text}</span>
      </span>
    </button>
  );
}
