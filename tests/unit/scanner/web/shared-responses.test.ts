import { expect, test } from 'vitest';
import type { HttpResponse } from '../../../../src/core/platform/net/http-message.js';
import { SharedResponses } from '../../../../src/core/scanner/web/probing/shared-responses.js';

const responseOf = (size: number, fill: string) =>
  ({ status: 200, body: Buffer.alloc(size, fill) }) as HttpResponse;

test.for([10, 100_000])(
  'a newer response takes the place of one of %i bytes, also once it is packed',
  (size) => {
    const shared = new SharedResponses();
    const pushOut = () => shared.keep('other', responseOf(12_500_000, 'x'));
    shared.keep('page', responseOf(size, 'a'));
    pushOut();
    shared.keep('page', responseOf(100_000, 'b'));
    pushOut();
    expect(shared.get('page')?.body.toString('latin1', 0, 3)).toBe('bbb');
  },
);
