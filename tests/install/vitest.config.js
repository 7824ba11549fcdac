// Imported for its refusal to run outside the sealed network.
import '../../vitest.config.js';
import { options } from '../support/vitest-options.js';

// These need an installed package, so scripts/check-embedding.js runs them, and "npm test" does not.
export default { test: { ...options, include: ['tests/install/*.check.ts'] } };
