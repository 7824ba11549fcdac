import { expect, onTestFinished, test, vi } from 'vitest';
import { withStore } from '../../../src/core/api/open-store.js';
import { RESULT_LISTENERS } from '../../../src/core/api/result-listeners.js';
import { scan } from '../../../src/index.js';
import { shop } from '../../labs/shop.js';
import { Cli } from '../../support/cli.js';
import { scratchFolder } from '../../support/resources.js';
import { finished, installation, testServer } from '../../support/server.js';

const FINDING = { title: 'Default password', severity: 'low', location: 'a.test' } as const;

/** The hosts that the inventory was told of, whether or not it has taken them in yet. */
function hostsKnownIn(home: string): Promise<(string | null)[]> {
  return withStore(
    async ({ db }) => {
      const queued = db.selectFrom('asset_queue').select('identity').where('identity', 'is not', null);
      const rows = await queued.union(db.selectFrom('assets').select('host as identity')).execute();
      return rows.map(({ identity }) => identity);
    },
    { home },
  );
}

test('a listener that fails rolls back the change, and what earlier listeners wrote', async () => {
  const { store, folder } = await installation();
  const listener = vi.spyOn(RESULT_LISTENERS, 'findingsChanged').mockRejectedValueOnce(new Error('No room'));
  onTestFinished(() => listener.mockRestore());

  await expect(folder.call('addFinding', FINDING)).rejects.toThrow('No room');
  expect(await store.db.selectFrom('findings').select('id').execute()).toEqual([]);
  expect(await hostsKnownIn(store.home)).toEqual([]);

  await folder.call('addFinding', FINDING);
  expect(await hostsKnownIn(store.home)).toEqual(['a.test']);
});

test.for<[string, (url: string) => Promise<string>]>([
  [
    'the command line',
    async (url) => {
      const cli = new Cli();
      await cli.scan([url, '--steps', 'web_crawl']);
      return cli.home;
    },
  ],
  [
    'the library',
    async (url) => {
      const home = scratchFolder();
      await scan(url, { home, steps: ['web_crawl'] });
      return home;
    },
  ],
  [
    "a server's scan process",
    async (url) => {
      const server = await testServer();
      const admin = await server.user({ role: 'admin' });
      await finished(admin, await admin.call('startScan', { target: url, steps: ['web_crawl'] }));
      return server.store.home;
    },
  ],
])('a scan by %s reaches the inventory', async ([, run]) => {
  const { origin: url } = await shop(['csp']);
  expect(await hostsKnownIn(await run(url))).toEqual([new URL(url).hostname]);
});

// Last, since the modules stay reset.
test('a process that has not opened the store through openStore cannot write a finding', async () => {
  const { store, folder } = await installation();
  const { id } = await folder.call('createProject', { name: 'Shop' });
  vi.resetModules();
  const { addManualFinding } = await import('../../../src/core/results/findings/manual.js');

  await expect(addManualFinding(store.db, id, FINDING, { actor: 'owner' })).rejects.toThrow('openStore');
  expect(await store.db.selectFrom('findings').select('id').execute()).toEqual([]);
});
