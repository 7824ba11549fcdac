import { randomUUID } from 'node:crypto';
import { messageOf } from '../../shared/support/errors.js';
import { BOOKS, type FindBook } from './books.js';
import { readSample, renderTemplate, runCommands } from './mocks.js';

export interface PracticeResponse {
  status?: number;
  headers?: Record<string, string>;
  body: string;
}

export interface PracticeRequest {
  url: URL;
  origin: string | undefined;
  cookie: string | undefined;
  /** The fields of a POST. */
  form: URLSearchParams | undefined;
}

export type PracticePages = ReadonlyMap<string, (request: PracticeRequest) => PracticeResponse>;

const REVIEWS = { kept: 20, maxLength: 300 };
// The flaws are real, and this keeps them from running anything in a visitor's browser.
const NO_SCRIPTS = {
  'content-security-policy': "default-src 'none'; style-src 'self'; form-action 'self'; base-uri 'none'",
};

const TRACE = `TypeError: Cannot read properties of undefined (reading 'total')
    at renderOrder (/srv/bookshop/orders.js:41:27)
    at handle (/srv/bookshop/router.js:88:5)`;

function page(title: string, body: string): PracticeResponse {
  const head = `<meta charset="utf-8"><title>${title}</title><link rel="stylesheet" href="/shop.css">`;
  return {
    body: `<!doctype html><html lang="en"><head>${head}</head><body><h1>${title}</h1>${body}</body></html>`,
  };
}

function file(type: string, body: string): PracticeResponse {
  return { headers: { 'content-type': type }, body };
}

const API = {
  openapi: '3.0.3',
  info: { title: 'Practice bookshop', version: '1' },
  components: { securitySchemes: { staff: { type: 'http', scheme: 'bearer' } } },
  paths: {
    '/api/customers': {
      get: { security: [{ staff: [] }], responses: { 200: { description: 'Customers' } } },
    },
  },
};

function numberIn(url: URL, name: string): number {
  return Number.parseInt(url.searchParams.get(name) ?? '', 10) || 1;
}

/** A shop with its secure side done badly in some ways, and its plain side in others. It keeps a few reviews in memory, and no file or shell is within reach. */
export function practicePages(
  plainOrigin: string,
  findBook: FindBook,
): Record<'http' | 'https', PracticePages> {
  const bookPage = (id: string): PracticeResponse => {
    try {
      return page(findBook(id) ?? 'Out of print', '<a href="/">Back</a>');
    } catch (error) {
      return { status: 500, ...file('text/plain', messageOf(error)) };
    }
  };
  let reviews: string[] = [];
  const reviewsPage = ({ form }: PracticeRequest): PracticeResponse => {
    if (form) {
      reviews = [(form.get('review') ?? '').slice(0, REVIEWS.maxLength), ...reviews].slice(0, REVIEWS.kept);
      return { status: 303, headers: { location: '/reviews' }, body: '' };
    }
    const entry = '<form method="post"><input name="review" aria-label="Review"><button>Send</button></form>';
    return {
      ...page('Reviews', entry + reviews.map((review) => `<p>${review}</p>`).join('')),
      headers: NO_SCRIPTS,
    };
  };
  const http = {
    '/': () => ({
      ...page(
        'Practice bookshop',
        `<p>A harmless site with deliberate weaknesses, for Parapet to find.</p>
        <ul>${BOOKS.map((title, index) => `<li><a href="/book?id=${index + 1}">${title}</a></li>`).join('')}</ul>
        <form action="/search"><input name="q" aria-label="Search"><button>Search</button></form>
        <a href="/sample?file=moats.txt">A sample</a> <a href="/reviews">Reviews</a>
        <a href="/wishlist">Wish list</a> <a href="/parcel?code=A1">Your parcel</a>
        <a href="/greeting?name=reader">A card</a> <a href="/leave?to=/">Partners</a>
        <a href="/calendar?month=1">Events</a> <a href="/login">Sign in</a> <a href="/logout">Sign out</a>
        <script src="/shop.js"></script>`,
      ),
      headers: { 'set-cookie': `visitor=${randomUUID()}; Path=/; HttpOnly` },
    }),
    '/book': ({ url }: PracticeRequest) => bookPage(url.searchParams.get('id') ?? ''),
    '/search': ({ url }: PracticeRequest) => ({
      ...page('Search', `<p>Nothing matches ${url.searchParams.get('q')}.</p>`),
      headers: NO_SCRIPTS,
    }),
    '/reviews': reviewsPage,
    '/wishlist': ({ form }: PracticeRequest) =>
      page(
        'Wish list',
        form ? '<p>Added.</p>' : '<form method="post"><button name="book" value="1">Add</button></form>',
      ),
    '/sample': ({ url }: PracticeRequest) => {
      const text = readSample(url.searchParams.get('file') ?? '');
      return { status: text ? 200 : 404, ...file('text/plain', text ?? 'No such sample') };
    },
    '/parcel': ({ url }: PracticeRequest) =>
      file('text/plain', runCommands(`echo Looking for ${url.searchParams.get('code')}`)),
    '/api/account': ({ origin, cookie }: PracticeRequest) => ({
      headers: {
        'content-type': 'application/json',
        ...(origin && { 'access-control-allow-origin': origin, 'access-control-allow-credentials': 'true' }),
      },
      body: cookie?.includes('visitor=') ? '{"plan":"practice"}' : '{}',
    }),
    '/greeting': ({ url }: PracticeRequest) =>
      page(
        'Greeting card',
        `<p>${renderTemplate(url.searchParams.get('name') ?? '').replace(/[&<>]/g, '')}</p>`,
      ),
    '/leave': ({ url }: PracticeRequest) => ({
      status: 302,
      headers: { location: encodeURI(url.searchParams.get('to') ?? '/') },
      body: '',
    }),
    '/.env': () =>
      file(
        'text/plain',
        'APP_ENV=practice\nDB_HOST=localhost\nDB_USER=practice\nDB_PASSWORD=not-a-real-one\n',
      ),
    '/admin/': () => page('Staff', '<p>Nothing links here.</p>'),
    '/openapi.json': () => file('application/json', JSON.stringify(API)),
    '/api/customers': () => file('application/json', '[{"id":1,"plan":"practice"}]'),
    '/calendar': ({ url }: PracticeRequest) =>
      page('Events', `<a href="/calendar?month=${numberIn(url, 'month') + 1}">Next month</a>`),
    '/login': () => ({
      ...page(
        'Sign in',
        '<form method="post"><input name="user"><input name="password" type="password"><button>Sign in</button></form>',
      ),
      headers: { 'set-cookie': `session=${randomUUID()}; Path=/` },
    }),
    '/logout': () => page('Signed out', ''),
    '/backups/': () =>
      page('Index of /backups/', '<pre><a href="../">../</a>\n<a href="notes.txt">notes.txt</a></pre>'),
    '/backups/notes.txt': () => file('text/plain', 'Nothing secret here.\n'),
    '/api/orders': () => ({ status: 500, ...file('text/plain', TRACE) }),
    '/robots.txt': () => file('text/plain', 'User-agent: *\nDisallow: /backups/\n'),
    '/shop.js': () =>
      file(
        'text/javascript',
        "const loadOrders = () => fetch('/api/orders');\nconst loadAccount = () => fetch('/api/account');\nconst showNote = (box) => { box.innerHTML = location.hash; };\n",
      ),
    '/shop.css': () =>
      file('text/css', 'body { font-family: sans-serif; margin: 2rem auto; max-width: 40rem }\n'),
  };
  const https = {
    '/': () => ({
      ...page(
        'Practice checkout',
        `<p>Your basket is empty.</p><script src="${plainOrigin}/shop.js"></script>`,
      ),
      headers: {
        'set-cookie': `basket=${randomUUID()}; Path=/; HttpOnly; SameSite=Lax`,
        'content-security-policy': "frame-ancestors 'none'",
        'x-content-type-options': 'nosniff',
        'referrer-policy': 'no-referrer',
      },
    }),
    '/shop.css': http['/shop.css'],
  };
  return { http: new Map(Object.entries(http)), https: new Map(Object.entries(https)) };
}
