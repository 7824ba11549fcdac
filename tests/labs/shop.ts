import type { IncomingMessage } from 'node:http';
import { escaped } from './flawed-app/case.js';
import { HARDENED, links, type MockResponse, redirect, type Site, site, type Where } from './servers.js';

export type Flaw = 'search' | 'greeting' | 'redirect' | 'env' | 'csp' | 'listing';

export interface Shop extends Site {
  /** Change it to fix a flaw, or to bring one in. */
  flaws: Set<Flaw>;
  /** Sees each request first, and may respond instead of the shop. */
  intercept?: (url: URL, request: IncomingMessage) => MockResponse | undefined;
}

/** A small application whose flaws come and go between scans. */
export async function shop(flaws: Flaw[], where?: Where): Promise<Shop> {
  const state: Pick<Shop, 'flaws' | 'intercept'> = { flaws: new Set(flaws) };

  function answer(url: URL): MockResponse {
    const has = (flaw: Flaw) => app.flaws.has(flaw);
    const { 'content-security-policy': _, ...weak } = HARDENED;
    const headers = has('csp') ? { ...weak, 'x-frame-options': 'DENY' } : HARDENED;
    const echo = (flaw: Flaw, value = url.searchParams.get('q') ?? '') => ({
      headers,
      body: `<p>Nothing for ${has(flaw) ? value : escaped(value)}</p>`,
    });
    switch (url.pathname) {
      case '/':
        return { headers, body: links('/search?q=tea', '/greet?q=you', '/go?next=/', '/about', '/files/') };
      case '/about':
        return { headers, body: '<p>Since long ago.</p>' };
      case '/search':
        return echo('search');
      case '/greet':
        return echo('greeting');
      case '/go':
        return redirect(has('redirect') ? encodeURI(url.searchParams.get('next') ?? '/') : '/');
      case '/files/':
        return has('listing') ? { headers, body: '<title>Index of /files/</title>' } : { status: 403 };
      case '/.env':
        return has('env')
          ? { headers: { 'content-type': 'text/plain' }, body: 'APP_ENV=production\nDB_PASSWORD=made-up\n' }
          : { status: 403 };
      default:
        return { status: 404 };
    }
  }

  const app: Shop = Object.assign(
    await site({ '*': (url, request) => app.intercept?.(url, request) ?? answer(url) }, where),
    state,
  );
  return app;
}
