import { text } from 'node:stream/consumers';
import type { ApiClient } from '../../src/index.js';
import { finished } from '../support/server.js';
import { HARDENED, type Handler, links, type Site, site } from './servers.js';

/** In every secret of this lab, and nowhere else. */
export const CANARY = /canary/i;
export const KEYS = {
  target: 'CanaryTarget41',
  link: 'CanaryLink52',
  form: 'CanaryForm63',
  hook: 'CanaryHook74',
  schedule: 'CanarySchedule85',
  asset: 'CanaryAsset96',
};

/** Its pages answer only to their keys, and each has one reflected XSS. */
export function keyedSite(port?: number): Promise<Site> {
  const page = (body: string) => ({ headers: HARDENED, body: `<h1>Catalogue</h1>${body}` });
  const refused = { status: 400, headers: HARDENED, body: 'No key' };
  const form = `<form method="post" action="/search" role="search"><input type="hidden" name="api_secret" value="${KEYS.form}"><input type="search" name="q"><button>Search</button></form>`;
  const search: Handler = (_url, request, response) => {
    void text(request).then((body) => {
      const fields = new URLSearchParams(body);
      const isLet = fields.get('api_secret') === KEYS.form;
      response.writeHead(isLet ? 200 : 400, { ...HARDENED, 'content-type': 'text/html' });
      response.end(isLet ? `<p>${KEYS.form}: ${fields.get('q')}</p>` : 'No key');
    });
    return undefined;
  };
  return site(
    {
      '/': () => page(form + links(`/list?key=${KEYS.link}&name=a`, '/country?code=DE')),
      '/list': ({ searchParams }) =>
        searchParams.get('key') === KEYS.link ? page(`<p>${searchParams.get('name')}</p>`) : refused,
      '/country': ({ searchParams }) => page(`<p>${searchParams.get('code')}</p>`),
      '/search': search,
      [`/hooks/${KEYS.hook}`]: 'ok',
    },
    { port },
  );
}

/** Stores the lab's secrets in every way that a user can. */
export async function storeSecrets(user: ApiClient, { origin }: Site): Promise<void> {
  const order = {
    targets: [`${origin}/?key=${KEYS.target}`],
    steps: ['web_crawl', 'xss_scan'],
    browser: false,
  };
  const scan = await finished(user, await user.call('startScan', order));
  const [finding] = (await user.call('listFindings', { search: 'list' })).findings;
  await user.call('triageFindings', { findings: [finding!.id], status: 'investigating' });
  for (const format of ['json', 'html', 'pdf'] as const)
    await user.call('generateReport', { scan_id: scan.id, format });
  await user.call('takeSnapshot', {});
  await user.call('updateAsset', { id: '127.0.0.1', target: `${origin}/?code=${KEYS.asset}`, tags: ['web'] });
  await user.call('createSchedule', {
    name: 'Yearly',
    cron: '0 0 1 1 *',
    targets: [`${origin}/?token=${KEYS.schedule}`],
    tags: ['web'],
    paused: true,
  });
  await user.call('createChannel', {
    name: 'Hook',
    provider: 'webhook',
    settings: { url: `${origin}/hooks/${KEYS.hook}` },
  });
}
