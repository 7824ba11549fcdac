import { useEffect, useReducer, useState } from 'react';
import { type Connection, followScan } from '../../api/follow-scan.js';
import { useRefresh } from '../../api/hooks.js';
import { ScanLog } from './scan-log.js';

const FRAME_MS = 100;

/** Follows one scan, and renders on a timer, so that a burst of events costs one frame. */
export function useScanLog(
  id: string,
  isActive: boolean,
): { log: ScanLog; connection: Connection | undefined } {
  const refresh = useRefresh();
  const [log] = useState(() => new ScanLog(id));
  const [connection, setConnection] = useState<Connection>();
  const [, render] = useReducer((frames: number) => frames + 1, 0);

  // A scan that is resumed has to be followed anew.
  useEffect(() => {
    const leaving = new AbortController();
    let isDue = false;
    const draw = (): void => {
      isDue = false;
      render();
    };
    followScan(id, {
      signal: leaving.signal,
      after: log.lastEvent,
      onConnection: setConnection,
      onUpdate(update) {
        log.apply(update);
        if (!isDue) setTimeout(draw, FRAME_MS);
        isDue = true;
      },
    })
      .catch(() => setConnection('lost'))
      .finally(() => leaving.signal.aborted || refresh('getScan', 'listActiveScans'));
    return () => leaving.abort();
  }, [id, log, refresh, isActive]);

  return { log, connection };
}
