import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown } from 'lucide-react';
import { type ReactNode, type UIEvent, useLayoutEffect, useRef, useState } from 'react';
import * as ui from '../../components/index.js';
import { type LogEntry, timeOf } from './scan-log.js';

const LINE_HEIGHT = 20;

const TAG_COLOURS: Record<LogEntry['tag'], string> = {
  critical: 'text-critical',
  high: 'text-high',
  medium: 'text-medium',
  low: 'text-low',
  info: 'text-muted',
  port: 'text-success',
  tls: 'text-success',
  name: 'text-success',
  gap: 'text-warning',
  withheld: 'text-muted',
  write: 'text-warning',
  note: 'text-accent',
  scan: 'text-accent',
  step: 'text-accent',
  url: 'text-muted',
};

function Line({ entry }: { entry: LogEntry }): ReactNode {
  return (
    <div data-line className="whitespace-pre" style={{ height: LINE_HEIGHT }}>
      <span className="text-muted max-sm:hidden">{timeOf(entry)} </span>
      <span className={`font-semibold ${TAG_COLOURS[entry.tag]}`}>{entry.tag.toUpperCase().padEnd(9)}</span>
      <span className={entry.tag === 'url' ? 'text-muted' : undefined}>{entry.text}</span>
    </div>
  );
}

interface LogViewProps {
  entries: readonly LogEntry[];
  /** Passed in, as the list grows in place: a discarded render that read the new length would skip the scroll. */
  count: number;
  prompt: string;
}

/** Follows the last line until the reader scrolls away from it. */
export function LogView({ entries, count, prompt }: LogViewProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const [isFollowing, setFollowing] = useState(true);
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => box.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 15,
  });
  useLayoutEffect(() => {
    if (isFollowing && count > 0) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [isFollowing, count]);

  const onScroll = ({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: UIEvent): void => {
    if (scrollHeight - scrollTop - clientHeight < 2 * LINE_HEIGHT) setFollowing(true);
    else if (scrollTop < lastTop.current) setFollowing(false);
    lastTop.current = scrollTop;
  };
  const lines = virtualizer.getVirtualItems();

  return (
    <div className="relative">
      <div
        ref={box}
        role="log"
        aria-label="Scan log"
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
        tabIndex={0}
        onScroll={onScroll}
        className="h-[max(22rem,100dvh-18.1rem)] overflow-auto px-4 py-3 font-mono text-xs leading-5 -outline-offset-2 [font-variant-ligatures:none] [overflow-anchor:none]"
      >
        <div className="w-max" style={{ height: virtualizer.getTotalSize(), paddingTop: lines[0]?.start }}>
          {lines.map(({ index }) => (
            <Line key={index} entry={entries[index] as LogEntry} />
          ))}
        </div>
        <p className="text-muted">
          {prompt}
          <span data-cursor className="ml-1.5 inline-block h-3.5 w-2 animate-blink bg-accent align-middle" />
        </p>
      </div>
      {!isFollowing && (
        <ui.Button
          size="sm"
          icon={ArrowDown}
          className="absolute right-5 bottom-5"
          onClick={() => setFollowing(true)}
        >
          Latest
        </ui.Button>
      )}
    </div>
  );
}
