import type { IncomingMessage } from 'node:http';
import { loadSqlite } from '../../src/core/platform/store/sqlite.js';
import { escaped } from './flawed-app/case.js';
import { HARDENED, type MockResponse, redirect, type Site, site, typed } from './servers.js';

const { 'content-security-policy': _, ...WITHOUT_POLICY } = HARDENED;

export interface Store extends Site {
  isFixed: boolean;
  /** Sees each request first, and may respond instead of the store. */
  front?: (url: URL, request: IncomingMessage) => MockResponse | undefined;
  /** The store's own answer, for a front that passes a request on. */
  answer(url: URL, request: IncomingMessage): MockResponse;
  sql(statement: string): void;
}

/** A page in the store's own layout, whose search box repeats the query. */
export function inLayout(main: string, query = ''): string {
  return `<!doctype html><html><head><title>The Brick Store</title></head><body>
    <header class="top"><nav id="menu"><a href="/">Home</a> <a href="/about">About the store</a></nav>
    <input class="box" value="${escaped(query)}"></header><main id="content">${main}</main>
    <footer class="bottom"><p>Bricks and mortar since long ago. Prices include tax.</p></footer></body></html>`;
}

/** A shop with a layout, a database, and one flaw of each class that closes in its own way. */
export async function store({ missingRecord = 200 } = {}): Promise<Store> {
  const database: any = new (await loadSqlite())(':memory:');
  database.exec(
    "create table goods (id integer, name text); insert into goods values (1, 'Red facing brick'), (2, 'Lime mortar')",
  );

  function answer(url: URL, { headers: { origin } }: IncomingMessage): MockResponse {
    const { isFixed } = app;
    const value = (name: string) => url.searchParams.get(name) ?? '';
    const page = (main: string, status = 200, more = {}) => ({
      status,
      headers: { ...(isFixed ? HARDENED : { ...WITHOUT_POLICY, 'x-frame-options': 'DENY' }), ...more },
      body: inLayout(main, value('q')),
    });
    const missing = page('<p class="error">There is no such page.</p>', 404);
    switch (url.pathname) {
      case '/':
        return page(`<h1>Welcome to the yard</h1><ul class="offers"><li><a href="/item?id=1">Our best brick</a>
          <li><a href="/search?q=brick">All bricks</a><li><a href="/go?next=/about">Who we are</a>
          <li><a href="/files/">Data sheets</a><li><a href="/stock">Stock</a></ul>`);
      case '/about':
        return page('<h1>About us</h1><p>Three kilns and a lorry, at the end of the lane.</p>');
      case '/item':
        try {
          const query = 'select name from goods where id = ';
          const row = isFixed
            ? database.prepare(`${query}?`).get(value('id'))
            : database.prepare(query + value('id')).get();
          if (row)
            return page(
              `<article class="item"><h1>${row.name}</h1><p>Delivered by the pallet within a week.</p></article>`,
            );
          return missingRecord === 404 ? missing : page('<p class="error">We do not sell that.</p>');
        } catch {
          return missingRecord === 404 ? missing : page('<p class="error">We do not sell that.</p>');
        }
      case '/search':
        return page(
          `<section class="results"><h2>Results for ${isFixed ? escaped(value('q')) : value('q')}</h2></section>`,
        );
      case '/go':
        return redirect(isFixed && value('next') !== '/about' ? '/' : encodeURI(value('next')));
      case '/files/':
        return isFixed ? { status: 403 } : '<title>Index of /files/</title><h1>Index of /files/</h1>';
      case '/stock': {
        const cors =
          origin && !isFixed
            ? { 'access-control-allow-origin': origin, 'access-control-allow-credentials': 'true' }
            : {};
        return typed('application/json', '{"pallets":[{"name":"Red facing brick","left":4}]}', cors);
      }
      case '/.env':
        return isFixed ? missing : typed('text/plain', 'APP_ENV=production\nDB_PASSWORD=made-up\n');
      default:
        return missing;
    }
  }

  const app: Store = Object.assign(
    await site({ '*': (url, request) => app.front?.(url, request) ?? answer(url, request) }),
    {
      isFixed: false,
      answer,
      sql: (statement: string) => database.exec(statement),
    },
  );
  return app;
}
