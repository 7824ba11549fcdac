import { readFile } from 'node:fs/promises';
import staticFiles from '@fastify/static';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { PAGE_PATHS } from '../../core/contracts/pages.js';
import { packageFile } from '../../core/support/package-file.js';
import { answerNotFound } from './errors.js';

/** Serves the dashboard: its hashed files, and its one page at every path that it routes. All of it is public. */
export async function servePages(app: FastifyInstance): Promise<void> {
  const prefix = app.prefix.replace(/\/$/, '');
  const page = (await readFile(packageFile('dist/web/index.html'), 'utf8'))
    .replaceAll('"./static/', () => `"${prefix}/static/`)
    .replace('data-base-path=""', () => `data-base-path="${prefix}"`);
  const sendPage = (reply: FastifyReply): FastifyReply =>
    reply.type('text/html; charset=utf-8').header('cache-control', 'no-cache').send(page);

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
    app.get(path, { config: { access: 'public' } }, (_, reply) => sendPage(reply));

  app.setNotFoundHandler((request, reply) => {
    const wantsPage = request.method === 'GET' && request.headers.accept?.includes('text/html');
    return wantsPage ? sendPage(reply.code(404)) : answerNotFound(request, reply);
  });
}
