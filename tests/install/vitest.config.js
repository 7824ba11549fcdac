import suite from '../../vitest.config.js';

// These need an installed package, so scripts/check-embedding.js runs them, and "npm test" does not.
export default { test: { ...suite.test, include: ['tests/install/*.check.ts'] } };
