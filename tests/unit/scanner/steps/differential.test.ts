import { expect, test } from 'vitest';
import { findDifference } from '../../../../src/core/scanner/steps/vuln-scan/checks/differential.js';

const newPair = () => ({ yes: '1=1', no: '1=2' });
const control = [{ yes: '1=1 =,=', no: '1=2 =,=' }];
const answering = (textOf) =>
  ({
    timesShown: () => 0,
    send: async (value) => ({
      text: textOf(value),
      response: { status: 200, headers: {}, url: new URL('http://a.test/') },
    }),
  }) as never;
const byValue = (value) => (value === '1=1' ? 'sale' : 'news');

test('a page that follows the value shows a difference', async () => {
  expect(await findDifference(answering(byValue), newPair, control)).toBeDefined();
});

test('a page that alternates shows none, even if it happened to match all ten pairs', async () => {
  let turn = 0;
  const lucky = answering((value) => (turn++ < 20 ? byValue(value) : ['sale', 'news'][turn % 2]));
  expect(await findDifference(lucky, newPair, control)).toBeUndefined();
});
