import { expect, test } from 'vitest';
import { inChunks } from '../../../../src/core/platform/store/sql.js';

test('the event loop turns between chunks, which is when used statements are freed', async () => {
  const rows = Array.from({ length: 1200 }, (_, index) => index);
  const order: string[] = [];
  await inChunks(rows, async (chunk) => {
    order.push(`${chunk[0]} to ${chunk.at(-1)}`);
    setImmediate(() => order.push('turn'));
  });
  expect(order).toEqual(['0 to 499', 'turn', '500 to 999', 'turn', '1000 to 1199']);
});
