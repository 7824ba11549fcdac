import { expect, test } from 'vitest';
import type { HttpResponse } from '../../../../src/core/platform/net/http-message.js';
import { signsOf } from '../../../../src/core/scanner/web/probing/words.js';

function signsAt(path: string): Set<string> {
  const response = { status: 404, url: new URL(path, 'http://shop.test') } as HttpResponse;
  return signsOf({ response, text: 'Not found' });
}

test('a probe in a path does not tell its own response from another', () => {
  expect(signsAt('/users/ann)(cn%3Da')).toEqual(signsAt('/users/ann)(%3Dcna'));
  expect(signsAt('/users/ann')).not.toEqual(signsAt('/sign-in'));
});
