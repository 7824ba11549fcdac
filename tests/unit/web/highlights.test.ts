import { expect, test } from 'vitest';
import { highlightsOf, splitAt } from '../../../src/web/features/evidence/highlights.js';

const HEAD = 'HTTP/1.1 200\nserver: Shop/1.0\nset-cookie: a=1\nset-cookie: session=2';

function marked(request: string, response: string, summary: string, subject = {}) {
  const parts = highlightsOf({ request, response }, summary, {
    title: 'A flaw',
    parameter: null,
    step: 'vuln_scan',
    ...subject,
  });
  const marks = (text: string, wanted: string[]) =>
    splitAt(text, wanted).filter((_, index) => index % 2 === 1);
  expect(splitAt(response, parts.response).join('')).toBe(response);
  return [...marks(request, parts.request), ...marks(response, parts.response)];
}

test('marks the probe, and what came of it', () => {
  const parameter = 'q';
  expect(
    marked('GET /?a=1&q=%28x%5B%2B HTTP/1.1', `${HEAD}\n\n<p>(x[+</p>`, 'It is echoed', { parameter }),
  ).toEqual(['q=%28x%5B%2B', '(x[+']);
  expect(
    marked('POST / HTTP/1.1\n\nq=9*9', `${HEAD}\n\n<p>1234567</p>`, 'It gave 1234567', { parameter }),
  ).toEqual(['q=9*9', '1234567']);
});

test('marks the header that a finding is about, and no other', () => {
  expect(marked('GET / HTTP/1.1', HEAD, 'The Server header says Shop/1.0')).toEqual(['server: Shop/1.0']);
  expect(marked('GET / HTTP/1.1', HEAD, 'The server sets it', { parameter: 'session' })).toEqual([
    'set-cookie: session=2',
  ]);
});

test("marks an excerpt of Parapet's own, but not the whole body that another tool kept", () => {
  const response = `${HEAD}\n\nroot:x:0:0:`;
  expect(marked('GET / HTTP/1.1', response, 'A file')).toEqual(['root:x:0:0:']);
  expect(marked('GET / HTTP/1.1', response, 'A file', { step: null })).toEqual([]);
});
