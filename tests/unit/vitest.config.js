import { options } from '../support/vitest-options.js';

// The only tests that may run unsealed: unit-setup.ts takes sockets and processes away from them.
export default {
  test: {
    ...options,
    name: 'unit',
    include: ['tests/unit/**/*.test.{ts,tsx}'],
    setupFiles: ['tests/support/unit-setup.ts', ...options.setupFiles],
  },
};
