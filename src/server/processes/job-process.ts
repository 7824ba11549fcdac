// Runs the jobs that are due, and ends once it has had nothing to do for a while.

import { JobRunner } from '../../core/api/jobs/runner.js';
import { withStore } from '../../core/api/open-store.js';
import { messageOf } from '../../core/shared/support/errors.js';
import { exitAfter, onStop } from './spawn.js';

const IDLE_MS = 120_000;

const stop = new AbortController();
onStop(() => stop.abort());
// The server was killed, and the next one must not find an orphaned process still working.
process.on('disconnect', () => process.exit(0));
if (!process.connected) process.exit(0);

exitAfter(
  withStore((store) =>
    new JobRunner(store, {
      signal: stop.signal,
      idleMs: IDLE_MS,
      onError: (error, job) => console.error([job?.kind, job?.subject, messageOf(error)].join(' ').trim()),
    }).run(),
  ),
);
