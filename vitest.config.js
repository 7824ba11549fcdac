import { defineConfig } from 'vitest/config';

// Run bare, the tests would scan on the machine's own network.
if (!process.env.SEAL_WAS_TRIED) throw new Error('Run the tests with "npm test", which seals the network.');

/** Ends the run with one plain line of totals. */
const totals = {
  onTestRunEnd(modules, errors) {
    const count = (state) => modules.flatMap((module) => [...module.children.allTests(state)]).length;
    const broken = errors.length + modules.filter((module) => module.errors().length > 0).length;
    console.log(`${count('passed')} passed, ${count('failed') + broken} failed, ${count('skipped')} skipped`);
  },
};

export default defineConfig({
  test: {
    include: ['tests/**/*.test.{ts,tsx}'],
    setupFiles: ['tests/support/setup.ts'],
    reporters: ['default', totals],
    // The checkout is read-only to the user that runs the tests.
    cache: false,
    maxWorkers: 3,
    // Loading the product anew for each file would take a fifth of the run.
    isolate: false,
    testTimeout: 90_000,
    hookTimeout: 90_000,
  },
});
