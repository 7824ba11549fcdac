import { readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';
import { options } from './tests/support/vitest-options.js';
import unit from './tests/unit/vitest.config.js';

// Run bare, the tests would scan on the machine's own network.
if (!process.env.SEAL_WAS_TRIED) throw new Error('Run the tests with "npm test", which seals the network.');

/** A fresh checkout has no timings, so a file's tier and what it starts predict how long it takes. */
function slowness({ moduleId }) {
  if (moduleId.includes('/tests/unit/')) return 0;
  if (moduleId.includes('/tests/scale/')) return 4;
  const source = readFileSync(moduleId, 'utf8');
  if (/support\/(?:browser|cli|workspaces)\.js/.test(source)) return 3;
  return /support\/(?:server|programs)\.js/.test(source) ? 2 : 1;
}

/** A long file that started last would leave the other workers idle. Among equals, the larger goes first. */
class LongestFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).sort((a, b) => slowness(b) - slowness(a));
  }
}

export default defineConfig({
  test: {
    ...options,
    sequence: { sequencer: LongestFirst },
    projects: [
      unit,
      { test: { ...options, name: 'sealed', include: ['tests/{integration,scale}/**/*.test.{ts,tsx}'] } },
    ],
  },
});
