import { expect, test } from 'vitest';
import type { HttpResponse } from '../../../../src/core/platform/net/http-message.js';
import { differsOnlyInNoise, signsOf } from '../../../../src/core/scanner/web/probing/words.js';

function signsAt(path: string): Set<string> {
  const response = { status: 404, url: new URL(path, 'http://shop.test') } as HttpResponse;
  return signsOf({ response, text: 'Not found' });
}

test('a probe in a path does not tell its own response from another', () => {
  expect(signsAt('/users/ann)(cn%3Da')).toEqual(signsAt('/users/ann)(%3Dcna'));
  expect(signsAt('/users/ann')).not.toEqual(signsAt('/sign-in'));
});

test('an archive that is new each time is told from another by its size alone', () => {
  const signsOfZip = (text: string) => {
    const [url, headers] = [new URL('http://shop.test/dump'), { 'content-type': 'application/zip' }];
    return signsOf({ response: { status: 200, url, headers, body: Buffer.from(text) } as never, text });
  };
  expect(signsOfZip('PK\0 one')).toEqual(signsOfZip('PK\0 two'));
  expect(signsOfZip('PK\0 one')).not.toEqual(signsOfZip('PK\0 one'.repeat(10)));
});

test.each([
  ['a counter', 'Saved as 12, thanks', true],
  ['a counter and another word', 'Failed as 12, thanks', false],
  ['a counter and a row more', 'Saved as 12, thanks Ann', false],
])('a response that differs in %s', async (_, text, isNoise) => {
  const page = (text: string) => ({ response: { status: 200 } as HttpResponse, text });
  const again = async () => page('Saved as 11, thanks');
  expect(await differsOnlyInNoise(page(text), page('Saved as 10, thanks'), again, '')).toBe(isNoise);
});

test('a number that the same value always gets is no noise', async () => {
  const page = (text: string) => ({ response: { status: 200 } as HttpResponse, text });
  expect(await differsOnlyInNoise(page('3 rows'), page('0 rows'), async () => page('0 rows'), '')).toBe(
    false,
  );
});
