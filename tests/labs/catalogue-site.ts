import { type Handler, type Site, site, wordPaths } from './servers.js';

const WORDS = wordPaths(2000).map((path) => path.slice(1));

/** A page in a layout as large as a real site's. Each name in `parts` adds some structure of its own. */
export function laidOut(parts: string[], content = ''): string {
  const layout = WORDS.slice(0, 30).map((name) => `<div class="site-${name}"></div>`);
  const own = parts.flatMap((part) =>
    WORDS.slice(0, 12).map((name) => `<span class="${part}-${name}"></span>`),
  );
  return `<title>Catalogue</title><header>${layout.join('')}</header><main>${own.join('')}${content}</main>`;
}

export function listOf(kind: string, urls: string[]): string {
  return `<ul class="${kind}">${urls.map((url) => `<li class="${kind}"><a href="${url}">${url}</a>`).join('')}</ul>`;
}

const FILTERS = {
  colour: ['red', 'green', 'blue', 'grey', 'white', 'black'],
  sort: ['name', 'price', 'date', 'rating', 'weight', 'size'],
  state: ['new', 'used', 'broken', 'sold', 'lent', 'lost'],
};

/** Makers by name, each with a few pages and with products by number. The search's filters combine freely. */
export function catalogueSite(makers: number, more: Record<string, string | Handler> = {}): Promise<Site> {
  const names = WORDS.slice(100, 100 + makers);
  const search: Handler = (url) => {
    const others = Object.entries(FILTERS).flatMap(([name, values]) =>
      values.map((value) => {
        const query = new URLSearchParams({ ...Object.fromEntries(url.searchParams), [name]: value });
        return `/search?${query}`;
      }),
    );
    return laidOut(['search'], listOf('filter', others));
  };
  const record: Handler = ({ pathname }) => {
    const [, folder, name = '', tab, id] = pathname.split('/');
    const index = names.indexOf(name);
    if (folder !== 'makers' || index < 0) return { status: 404, body: laidOut(['missing']) };
    if (id) return /^\d+$/.test(id) ? laidOut(['product']) : { status: 404, body: laidOut(['missing']) };
    const products = [1, 2, 3, 4, 5].map((one) => `/makers/${name}/products/${5 * index + one}`);
    if (tab === 'products') return laidOut(['products'], listOf('product', products));
    if (tab) return tab === 'history' ? laidOut([tab]) : { status: 404, body: laidOut(['missing']) };
    return laidOut(['maker'], listOf('tab', [`${pathname}/products`, `${pathname}/history`]));
  };
  return site({
    '/': laidOut(['home'], listOf('menu', ['/makers', '/search', ...Object.keys(more)])),
    '/makers': laidOut(
      ['makers'],
      listOf(
        'maker',
        names.map((name) => `/makers/${name}`),
      ) + listOf('tool', ['/makers/map']),
    ),
    '/makers/map': laidOut(['map']),
    '/search': search,
    '*': record,
    ...more,
  });
}
