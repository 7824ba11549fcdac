/** Ends the run with one plain line of totals. */
const totals = {
  onTestRunEnd(modules, errors) {
    const count = (state) => modules.flatMap((module) => [...module.children.allTests(state)]).length;
    const broken = errors.length + modules.filter((module) => module.errors().length > 0).length;
    console.log(`${count('passed')} passed, ${count('failed') + broken} failed, ${count('skipped')} skipped`);
  },
};

/** What every tier shares. */
export const options = {
  setupFiles: ['tests/support/setup.ts'],
  reporters: ['default', totals],
  // The checkout is read-only to the user that runs the tests.
  cache: false,
  maxWorkers: 3,
  // Loading the product anew for each file would take a fifth of the run.
  isolate: false,
  testTimeout: 90_000,
  hookTimeout: 90_000,
};
