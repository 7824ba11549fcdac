// Runs the duties that are due, and ends once it has had nothing to do for a while.

import { DutyRunner } from '../../core/api/jobs/runner.js';
import { withStore } from '../../core/platform/store/store.js';
import { messageOf } from '../../core/shared/support/errors.js';
import { exitAfter } from './spawn.js';

const IDLE_MS = 120_000;

const stop = new AbortController();
for (const event of ['SIGTERM', 'SIGINT']) process.on(event, () => stop.abort());
// The server was killed, and the next one must not find a stranger at work.
process.on('disconnect', () => process.exit(0));
if (!process.connected) process.exit(0);

exitAfter(
  withStore((store) =>
    new DutyRunner(store, {
      signal: stop.signal,
      idleMs: IDLE_MS,
      onError: (error, duty) => console.error([duty?.kind, duty?.subject, messageOf(error)].join(' ').trim()),
    }).run(),
  ),
);
