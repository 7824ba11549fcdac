import { afterAll, vi } from 'vitest';
import { scratchFolder, stopEverything } from './resources.js';

// No test may see the user's settings, or touch the user's data.
for (const name of Object.keys(process.env)) {
  if (
    name.startsWith('PARAPET_') &&
    !['PARAPET_SEALED', 'PARAPET_SAMPLES', 'PARAPET_TEST_ELASTICSEARCH', 'PARAPET_WHOLE_SCANS'].includes(name)
  )
    delete process.env[name];
}
process.env.PARAPET_HOME = scratchFolder();
// Only the browser's own tests start one.
process.env.PARAPET_CHROMIUM = '/nonexistent';

// The next file runs in this process, with the same modules.
afterAll(async () => {
  await stopEverything();
  vi.unstubAllEnvs().restoreAllMocks().useRealTimers();
});
