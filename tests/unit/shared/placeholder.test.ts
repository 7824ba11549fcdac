import { expect, test } from 'vitest';
import { isPlaceholder } from '../../../src/core/shared/support/placeholder.js';

test('what tools write for a missing host is told from a name', () => {
  const missing = ['', ' - ', '?', 'unknown', '<UNKNOWN>', 'N/A', '(null)', 'Not Available', '0.0.0.0', '::'];
  const names = ['unknown.example.test', 'no.ne', 'nas', 'na-1', '10.0.0.0', '::1', 'сервер'];
  expect([...missing, ...names].filter(isPlaceholder)).toEqual(missing);
});
