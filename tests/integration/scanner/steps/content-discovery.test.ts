import { describe, expect, test } from 'vitest';
import {
  BEST_WORDS,
  BUILT_IN_WORDS,
} from '../../../../src/core/scanner/steps/content-discovery/built-in-words.js';
import { readWordList, vetWordList } from '../../../../src/core/scanner/steps/content-discovery/word-list.js';
import { GuessedResponse } from '../../../../src/core/scanner/web/classifier/guessed-response.js';
import { type Report, scan } from '../../../../src/index.js';
import { CATCH_ALLS } from '../../../labs/catch-alls.js';
import { links, redirect, site, typed, wordPaths } from '../../../labs/servers.js';
import { classOf } from '../../../support/classes.js';
import { gapsIn } from '../../../support/reports.js';

const steps = ['content_discovery'];
const listOf = (...words: string[]) => ({ name: 'words.txt', content: words.join('\n') });

/** Without what the crawl asks for by itself. */
function found({ urls }: Report): string[] {
  const paths = urls.map(({ url }) => new URL(url).pathname);
  return [...new Set(paths)].filter((path) => !/^\/(?:|robots\.txt|sitemap\.xml|oops)$/.test(path)).sort();
}

test('a nonce is set aside also when it has no digit', () => {
  const lookOf = (nonce: string) =>
    new GuessedResponse({
      url: new URL('http://a.test/'),
      status: 200,
      headers: {},
      body: Buffer.from(`<script nonce="${nonce}">`),
    } as never);
  expect(lookOf('Qm-xT_kzPw-ahRj_cVuL-eyB').distanceTo(lookOf('7hGt2KqpZx9LmWv4RbNc8YdF'))).toBe(0);
});

describe.concurrent('calibration', () => {
  test.for(CATCH_ALLS)('only what exists is found behind %s', async ([, catchAll]) => {
    const lab = await site({
      '/': 'Home',
      '/staging': '<h1>Staging</h1><p>Builds are promoted from this page by whoever is on call tonight.</p>',
      '/upload.php': '<h1>Upload</h1><p>Choose the file that you want to send, then press the button.</p>',
      '*': catchAll,
    });
    const report = await scan(lab.origin, { steps });
    expect(found(report)).toEqual(['/staging', '/upload.php']);
    expect(report.scan.status).toBe('completed');
  });

  test('a short page is found inside the layout of a long "not found" page', async () => {
    const layout = (main: string) => `<nav>${BUILT_IN_WORDS.join(' ')}</nav><main>${main}</main>`;
    const lab = await site({ '/beta': layout('Coming soon'), '*': () => layout(`Missing at ${Date.now()}`) });
    expect(found(await scan(lab.origin, { steps }))).toEqual(['/beta']);
  });

  test('each folder has its own', async () => {
    const lab = await site({
      '/': links('/app/'),
      '/app/internal': 'Quarterly figures',
      '*': ({ pathname }) => (pathname.startsWith('/app/') ? 'The app' : { status: 404 }),
    });
    expect(found(await scan(lab.origin, { steps }))).toEqual(['/app/', '/app/internal']);
  });

  test('a rule for a prefix gives the prefix alone', async () => {
    const lab = await site({
      '/': 'Home',
      '*': ({ pathname }) => ({ status: /^\/(?:admin|\.ht)/.test(pathname) ? 403 : 404 }),
    });
    const wordlist = listOf('admin', 'administrator', '.htaccess', '.htpasswd');
    expect(found(await scan(lab.origin, { steps, wordlist }))).toEqual(['/admin']);
  });

  test('a site that adds a slash to every name is asked with one', async () => {
    const lab = await site({
      '/': 'Home',
      '/staff/': 'Staff',
      '*': ({ pathname }) => (/\/[^/.]+$/.test(pathname) ? redirect(`${pathname}/`) : { status: 404 }),
    });
    expect(found(await scan(lab.origin, { steps, wordlist: listOf('staff', 'other') }))).toEqual(['/staff/']);
  });
});

describe.concurrent('where it looks', () => {
  test('in folders that it finds, and the crawl goes on from each hit', async () => {
    const lab = await site({
      '/': 'Home',
      '/private': redirect('/private/'),
      '/private/config.json': 'Settings',
      '/private/old': links('/linked-only-here'),
      '/linked-only-here': 'Hello',
    });
    expect(found(await scan(lab.origin, { steps }))).toEqual(
      expect.arrayContaining(['/private/config.json', '/private/old', '/linked-only-here']),
    );
  });

  test('with the built-in list, within a budget that routes and static files cannot use up', async () => {
    const routes = wordPaths(20).map((path) => `${path}/view`);
    const styles = wordPaths(20).map((path) => `/skin${path}/main.css`);
    const lab = await site({
      '/': links(...styles, ...routes, '/next'),
      ...Object.fromEntries(styles.map((path) => [path, typed('text/css', 'a{}')])),
      ...Object.fromEntries(routes.map((path) => [path, 'A page'])),
      '/next': links('/tools/list.php'),
      '/tools/list.php': 'Tools',
      '/tools/backup': 'Last night',
      '/intranet': { ...redirect('/intranet/'), body: 'Moved' },
      '/intranet/admin.php': 'Staff only',
    });
    const report = await scan(lab.origin, { steps });
    expect(found(report)).toEqual(expect.arrayContaining(['/tools/backup', '/intranet/admin.php']));
    expect(lab.paths()).toEqual(expect.arrayContaining(BUILT_IN_WORDS.map((word) => `/${word}`)));
    expect(lab.requests.length).toBeLessThan(1000);
    expect(report.coverage.map(({ reason }) => reason).join()).toMatch(/only the 24 most valuable/);
    expect(report.scan.status).toBe('completed');
  });

  test('not through a vendor tree that it finds', async () => {
    const lab = await site({
      '/': 'Home',
      '/vendor': redirect('/vendor/'),
      '*': ({ pathname }) =>
        /^\/vendor\/(?:p[g-p]\/)*$/.test(pathname)
          ? `<title>Index of ${pathname}</title>${links('?C=N', ...wordPaths(8).map((path) => `.${path}/`))}`
          : { status: 404 },
    });
    const report = await scan(lab.origin, { steps });
    expect(found(report).filter((path) => /^\/vendor\/./.test(path))).toHaveLength(20);
    expect(report.scan.status).toBe('completed');
  });

  test('not without end', async () => {
    const lab = await site({
      '*': ({ pathname }) => (/^(?:\/[a-f])*\/?$/.test(pathname) ? 'In' : { status: 404 }),
    });
    const report = await scan(lab.origin, {
      steps,
      wordlist: listOf(...[...'abcdef'].map((name) => `${name}/`)),
    });
    const searched = report.coverage.filter(
      ({ step, status }) => step === steps[0] && status === 'completed',
    );
    expect(searched).toHaveLength(31);
    expect(report.coverage.map(({ reason }) => reason)).toContain(
      'The word list is tried in only 30 folders of an origin',
    );
  });

  test("with a large list, in the target's folder alone, keeping nothing for each word", async () => {
    const words = wordPaths(5001);
    const lab = await site({
      '/shop/': links('/shop/more/'),
      '/shop/more/': 'More',
      [`/shop${words[5000]}`]: 'Last',
    });
    const report = await scan(`${lab.origin}/shop/`, { steps, wordlist: listOf(...words) });
    expect(found(report)).toContain(`/shop${words[5000]}`);
    expect(lab.paths().filter((path) => path.endsWith(words[7]!))).toEqual([`/shop${words[7]}`]);
    expect(report.coverage.length + report.urls.length).toBeLessThan(20);
  });

  test('never at what signs out, deletes or is excluded', async () => {
    const lab = await site({ '/': 'Home' });
    const wordlist = listOf('logout', 'user/delete.php', 'billing', 'billing/list', 'harmless');
    const report = await scan(lab.origin, { steps, wordlist, exclude: ['/billing'] });
    expect(lab.paths().filter((path) => /logout|delete|billing|harmless/.test(path))).toEqual(['/harmless']);
    expect(report.coverage.map(({ reason }) => reason).join()).toContain('Excluded with --exclude (2 words)');
    expect(report.scan.status).toBe('completed');
  });
});

describe.concurrent('it says what it could not try', () => {
  const wordlist = listOf(...wordPaths(3000));

  test.for<[string, RegExp]>([
    ['dies', /of 3,000 words could not be tried/],
    ['stalls', /of 3,000 words could not be tried/],
    ['blocks', /began to answer 403/],
  ])('when the server %s', async ([fate, reason]) => {
    const lab = await site({
      '/': 'Home',
      '*': () => {
        if (lab.requests.length < 100) return { status: 404 };
        if (fate === 'dies') lab.stop();
        return fate === 'blocks' ? { status: 403 } : undefined;
      },
    });
    const report = await scan(lab.origin, { steps, wordlist, timeout: 2 });
    expect(report.scan.status).toBe('partial_success');
    expect(gapsIn(report).find(({ step }) => step === steps[0])?.reason).toMatch(reason);
    expect(found(report)).toEqual([]);
    expect(lab.requests.length).toBeLessThan(400);
  });
});

describe('word lists', () => {
  test('the built-in one is of some 500 distinct and harmless words', () => {
    expect(BUILT_IN_WORDS.length).toBeGreaterThan(400);
    expect(BUILT_IN_WORDS).toEqual(expect.arrayContaining([...BEST_WORDS]));
    expect(readWordList(BUILT_IN_WORDS.join('\n')).words).toEqual(BUILT_IN_WORDS);
    expect(BUILT_IN_WORDS.filter((word) => classOf(`/${word}`) !== 'read')).toEqual([]);
  });

  test('are read as people save them', () => {
    const content =
      '\ufeff# paths\r\n/admin\r\n  admin \t\r\n\r\n./old/ # moved\rMy Files\n"c#"\n//x\\y\nhttps://other.invalid/z?a=1';
    expect(readWordList(content).words).toEqual(['admin', 'old/', 'My Files', 'c%23', 'x/y', 'z?a=1']);
  });

  test('cannot climb out of the folder, and the lines left out are named', () => {
    expect(vetWordList(listOf('ok', '../up', 'a/%2E%2e/b', 'index.%EXT%'))[0]).toContain(
      'words.txt (2, 3, 4)',
    );
  });

  test('without a word stop the scan before it starts', async () => {
    const lab = await site({});
    await expect(scan(lab.origin, { steps, wordlist: listOf('# none') })).rejects.toThrow('holds no paths');
    expect(lab.connections).toBe(0);
  });
});
