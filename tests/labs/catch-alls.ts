import { randomBytes, randomInt } from 'node:crypto';
import { HARDENED, type Handler, redirect } from './servers.js';

const letters = (length: number) => Array.from({ length }, () => 'abcdefghijklmnop'[randomInt(16)]).join('');
const QUOTES = [
  'Measure twice and cut once',
  'Look before you leap',
  'Still waters run deep',
  'Less is more',
];

/** Ways to answer a path that does not exist with anything but a 404. */
export const CATCH_ALLS: [string, Handler][] = [
  [
    'an app shell with a nonce',
    () =>
      `<!doctype html><title>App</title><div id="root"></div><script nonce="${randomBytes(18).toString('base64url')}">boot("${letters(12)}", ${Date.now()})</script>`,
  ],
  [
    'a page that echoes the path',
    ({ pathname }) => `<h1>Sorry</h1><p>The page ${pathname} was not found.</p>`,
  ],
  ['a redirect', ({ pathname }) => (pathname === '/oops' ? 'Oops' : redirect(`/oops?from=${pathname}`))],
  ['a blanket 403', () => ({ status: 403, body: 'Forbidden' })],
  [
    'a hardened 200',
    () => ({ headers: HARDENED, body: '<!doctype html><title>Welcome</title><p>Hello</p>' }),
  ],
  ['a page with a changing quote', () => `<p>Nothing here.</p><q>${QUOTES[randomInt(QUOTES.length)]}</q>`],
  [
    'rules by extension and for dot files',
    ({ pathname }) => {
      if (pathname.includes('/.')) return { status: 403 };
      if (pathname.endsWith('.php')) return 'No input file specified.';
      return pathname.startsWith('/api/') ? { status: 401 } : { status: 404 };
    },
  ],
];
