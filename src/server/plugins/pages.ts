import { readFile } from 'node:fs/promises';
import staticFiles from '@fastify/static';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { isBlockedByMaintenance } from '../../core/api/availability.js';
import { savedPage, stylesPathOf } from '../../core/features/content/pages.js';
import { siteFileOrDefaults } from '../../core/features/content/site-file.js';
import { scopedStyles } from '../../core/features/content/styles.js';
import { readSettings } from '../../core/platform/settings/settings.js';
import type { Store } from '../../core/platform/store/store.js';
import { PAGE_IDS } from '../../core/shared/catalogue/site.js';
import { PAGE_PATHS, type PagePath } from '../../core/shared/contracts/pages.js';
import { packageFile } from '../../core/shared/support/package-file.js';
import { hasSessionCookie } from './cookies.js';
import { answerNotFound } from './errors.js';
import { actorOf } from './guard.js';
import { headOf, maintenanceHeadOf, withHead } from './page-html.js';

/** Serves the dashboard: its hashed files, and its one page at every path that it routes. All of it is public. */
export async function servePages(app: FastifyInstance, { db, home }: Store): Promise<void> {
  const prefix = app.prefix.replace(/\/$/, '');
  const page = (await readFile(packageFile('dist/web/index.html'), 'utf8'))
    .replaceAll('"./static/', () => `"${prefix}/static/`)
    .replace('data-base-path=""', () => `data-base-path="${prefix}"`);

  async function sendPage(reply: FastifyReply, path?: PagePath): Promise<FastifyReply> {
    const site = await siteFileOrDefaults(home);
    // A navigation carries no session key. The page fetches its session, and shows any maintenance notice itself.
    const mayBeAdmin = path === '/auth' || hasSessionCookie(reply.request);
    const isClosed =
      !mayBeAdmin && isBlockedByMaintenance(await readSettings(db), await actorOf(reply.request, db));
    if (isClosed) reply.code(503);
    const head = isClosed ? maintenanceHeadOf(site) : headOf(site, path);
    return reply
      .type('text/html; charset=utf-8')
      .header('cache-control', 'no-cache')
      .send(withHead(page, head));
  }

  // The plugin has no option for its route's access.
  app.addHook('onRoute', (route) => {
    if (route.url === `${prefix}/static/*`) route.config = { ...route.config, access: 'public' };
  });
  await app.register(staticFiles, {
    root: packageFile('dist/web/static'),
    prefix: '/static/',
    // A host may have this decorator already.
    decorateReply: false,
    preCompressed: true,
    immutable: true,
    maxAge: '1y',
    index: false,
    dotfiles: 'ignore',
  });
  for (const path of PAGE_PATHS)
    app.get(path, { config: { access: 'public' } }, (_, reply) => sendPage(reply, path));
  for (const id of PAGE_IDS) {
    app.get(stylesPathOf(id), { config: { access: 'public' } }, async (_, reply) => {
      const { styles } = savedPage(await siteFileOrDefaults(home), id);
      return reply
        .type('text/css; charset=utf-8')
        .header('cache-control', 'no-cache')
        .send(scopedStyles(id, styles));
    });
  }

  app.setNotFoundHandler((request, reply) => {
    const wantsPage = request.method === 'GET' && request.headers.accept?.includes('text/html');
    return wantsPage ? sendPage(reply.code(404)) : answerNotFound(request, reply);
  });
}
