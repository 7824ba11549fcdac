import { gzipSync } from 'node:zlib';
import { links, type Site, site, typed, wordPaths } from './servers.js';

/** Gzip members may follow one another, so a gigabyte costs one megabyte to make. */
function gigabyteOfGzip(): Buffer {
  return Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(1024 * 1024, 'a'))));
}

/** Pages that try to exhaust a crawler, beside an honest one with a flaw. */
export function hostileSite(): Promise<Site> {
  const bomb = typed('text/html', gigabyteOfGzip(), { 'content-encoding': 'gzip' });
  const bombs = ['/bomb', '/bomb-two', '/bomb-three', '/bomb-four'];
  return site({
    '/': links(
      '/endless',
      '/stalled',
      '/drip',
      ...bombs,
      '/nested',
      '/one-line.js',
      '/crowded',
      '/long-base',
      '/hazards',
      '/honest',
    ),
    ...Object.fromEntries(bombs.map((path) => [path, bomb])),
    '/endless': (_url, _request, response) => {
      const chunk = Buffer.alloc(65_536, '<p>more</p>');
      const pour = () => {
        while (!response.destroyed && response.write(chunk));
      };
      response.writeHead(200, { 'content-type': 'text/html' }).on('drain', pour);
      return void pour();
    },
    '/stalled': () => undefined,
    '/drip': (_url, _request, response) => {
      const dripping = setInterval(() => response.write('.'), 100);
      return void response
        .writeHead(200, { 'content-type': 'text/html' })
        .on('close', () => clearInterval(dripping));
    },
    '/nested': `${'<div>'.repeat(100_000)}${links('/under-the-nest')}${'</div>'.repeat(100_000)}`,
    '/one-line.js': typed(
      'text/javascript',
      `${'var a="x",b=\'/\';'.repeat(600_000)}fetch("/end-of-the-line")`,
    ),
    '/crowded': links(...Array.from({ length: 100_000 }, (_, index) => `/item/${index}`)),
    '/long-base': `<base href="/${'a'.repeat(3900)}/">${links(...wordPaths(49_000).map((path) => path.slice(1)))}`,
    '/hazards': links(...wordPaths(14_000).map((path) => `${path}/delete`)),
    '/honest': '<form method="post"><input type="password" name="pin"></form>',
  });
}
