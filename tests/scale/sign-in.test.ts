import { URI } from 'otpauth';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import type { InputOf } from '../../src/index.js';
import { jupyterlab, lacksJupyterlab } from '../labs/jupyterlab.js';
import { lacksVerdaccio, verdaccio } from '../labs/verdaccio.js';
import { lacks, programPath } from '../support/programs.js';
import { installation, PASSWORD, type TestServer, testServer } from '../support/server.js';

async function signIn(target: string, login: InputOf<'testSignIn'>['login']) {
  const { folder } = await installation();
  const { identities } = await folder.call('testSignIn', { target, login });
  return identities[0]!.message;
}

async function tablesOf({ db }: TestServer): Promise<Map<string, string>> {
  const tables = new Map<string, string>();
  for (const { name } of await db.introspection.getTables())
    tables.set(
      name,
      JSON.stringify(
        await db
          .selectFrom(name as 'users')
          .selectAll()
          .execute(),
      ),
    );
  return tables;
}

// unchanged-applications.test.ts signs in to WordPress, phpMyAdmin and Gitea in the same way.
describe.skipIf(lacks('chromium'))('an address, a name and a password sign in, and change nothing', () => {
  beforeAll(() => void vi.stubEnv('PARAPET_CHROMIUM', programPath('chromium')!));

  test.skipIf(lacksVerdaccio())('Verdaccio', async () => {
    const { origin, login, watch } = await verdaccio();
    const changes = await watch();
    expect(await signIn(origin, { ...login, url: undefined })).toMatch(
      /^Signed in.*authorization header.*packages differs/,
    );
    // This user sees no more than anyone does.
    expect(await signIn(origin, { user: 'member', password: login.password })).toMatch(
      /^Signed in.*gave a token/,
    );
    expect(await changes()).toEqual([]);
  });

  test.skipIf(lacksJupyterlab())('JupyterLab', async () => {
    const { origin, login, watch } = await jupyterlab();
    const changes = await watch();
    expect(await signIn(origin, { ...login, url: undefined })).toMatch(/^Signed in.*cookies.*differs/);
    expect(await changes()).toEqual([]);
  });

  test('the dashboard, with two-factor on', async () => {
    const server = await testServer();
    const member = await server.user();
    const { id, secret, uri } = await member.call('enrolFactor', { password: PASSWORD });
    await member.call('verifyFactor', { id, code: URI.parse(uri).generate() });
    // Spares the wait for the next code.
    await server.db.updateTable('factors').set({ last_step: 0 }).execute();
    await member.call('listProjects', {});
    const before = await tablesOf(server);

    const message = await signIn(server.url, { user: member.email, password: PASSWORD, totp: secret });
    expect(message).toMatch(/^Signed in.*cookies and the x-.* header.*\/api\/.* differs/);
    const after = await tablesOf(server);
    // What any sign-in leaves: its session, log line, count, spent code and time, and word of them.
    const changed = [...after.keys()].filter((name) => after.get(name) !== before.get(name));
    expect(changed).toEqual(['audit_log', 'changes', 'counters', 'factors', 'sessions', 'users']);
  });
});
