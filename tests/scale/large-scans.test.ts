import { expect, test } from 'vitest';
import { hostileSite } from '../labs/hostile-site.js';
import { links, site, typed, wordPaths } from '../labs/servers.js';
import { Cli } from '../support/cli.js';
import { waitFor } from '../support/resources.js';

test.for([1000, 50_000])(
  '%i URLs stay under 300 MB, and findings are stored as they appear',
  { timeout: 600_000 },
  async (count) => {
    const [cli, hostile, paths] = [new Cli(), await hostileSite(), wordPaths(count)];
    let releaseLast: (() => void) | undefined;
    const app = await site({
      '/': links(`${hostile.origin}/endless`),
      '/sitemap.xml': () =>
        typed(
          'application/xml',
          `<urlset>${paths.map((path) => `<url><loc>${app.origin}${path}</loc></url>`).join('')}</urlset>`,
        ),
      [paths.at(-1)!]: (_url, _request, response) => {
        releaseLast = () => response.end();
        return undefined;
      },
      '*': '<p>A page</p>',
    });
    const targets = [app.origin, `${hostile.origin}/endless`, `${hostile.origin}/bomb`];
    const scanning = cli.scanMeasured([
      ...targets,
      '--steps',
      'web_crawl',
      '--max-pages',
      60_000,
      '--depth',
      1,
      '--timeout',
      600,
    ]);

    while (!releaseLast) await new Promise((resolve) => setTimeout(resolve, 100));
    await waitFor('stored findings', async () => (await cli.json(['findings', 'list'])).length > 0);
    releaseLast();
    const { report, megabytes } = await scanning;
    expect(report.urls.length).toBeGreaterThan(count);

    expect(megabytes).toBeLessThan(300);
  },
);
