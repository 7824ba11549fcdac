import { randomUUID } from 'node:crypto';

export interface PracticeReply {
  status?: number;
  headers?: Record<string, string>;
  body: string;
}

const BOOKS = ['Walls and Towers', 'A Field Guide to Moats', 'Keeping the Gate'];

const TRACE = `TypeError: Cannot read properties of undefined (reading 'total')
    at renderOrder (/srv/bookshop/orders.js:41:27)
    at handle (/srv/bookshop/router.js:88:5)`;

function page(title: string, body: string): PracticeReply {
  const head = `<meta charset="utf-8"><title>${title}</title><link rel="stylesheet" href="/shop.css">`;
  return {
    body: `<!doctype html><html lang="en"><head>${head}</head><body><h1>${title}</h1>${body}</body></html>`,
  };
}

function file(type: string, body: string): PracticeReply {
  return { headers: { 'content-type': type }, body };
}

function numberIn(url: URL, name: string): number {
  return Number.parseInt(url.searchParams.get(name) ?? '', 10) || 1;
}

/** A shop with its secure side done badly in some ways, and its plain side in others. Nothing is stored or run. */
export function practicePages(
  plainOrigin: string,
): Record<'http' | 'https', Map<string, (url: URL) => PracticeReply>> {
  const http = {
    '/': () =>
      page(
        'Practice bookshop',
        `<p>A harmless site with deliberate weaknesses, for Parapet to find.</p>
        <ul>${BOOKS.map((title, index) => `<li><a href="/book?id=${index + 1}">${title}</a></li>`).join('')}</ul>
        <form action="/search"><input name="q" aria-label="Search"><button>Search</button></form>
        <a href="/calendar?month=1">Events</a> <a href="/login">Sign in</a> <a href="/logout">Sign out</a>
        <script src="/shop.js"></script>`,
      ),
    '/book': (url: URL) => page(BOOKS[numberIn(url, 'id') - 1] ?? 'Out of print', '<a href="/">Back</a>'),
    '/search': () => page('Search', '<p>Nothing matches.</p>'),
    '/calendar': (url: URL) =>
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
    '/shop.js': () => file('text/javascript', "const loadOrders = () => fetch('/api/orders');\n"),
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
