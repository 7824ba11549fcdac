import { describe, expect, test } from 'vitest';
import { gitea, lacksGitea } from '../labs/gitea.js';
import { jupyterlab, lacksJupyterlab } from '../labs/jupyterlab.js';
import { lacksPhpmyadmin, phpmyadmin } from '../labs/phpmyadmin.js';
import { lacksVerdaccio, verdaccio } from '../labs/verdaccio.js';
import { engagement } from '../support/engagement.js';

const versioned = (name: string) => expect.stringMatching(new RegExp(`^${name} \\d+\\.\\d+\\.\\d+$`));

// JupyterLab tells its version only to a user who is signed in.
describe.for([
  { name: 'Gitea', start: gitea, isMissing: lacksGitea(), outside: versioned('Gitea') },
  { name: 'phpMyAdmin', start: phpmyadmin, isMissing: lacksPhpmyadmin(), outside: versioned('phpMyAdmin') },
  { name: 'JupyterLab', start: jupyterlab, isMissing: lacksJupyterlab(), outside: 'JupyterLab' },
  { name: 'Verdaccio', start: verdaccio, isMissing: lacksVerdaccio(), outside: versioned('Verdaccio') },
])('$name', ({ name, start, isMissing, outside }) => {
  test.skipIf(isMissing)('is detected, signed out and in, and no other application is', async () => {
    const [{ origin, admin }, { scan }] = [await start(), await engagement()];
    const detected = async (headers: string[]) => {
      const { technologies } = await scan(origin, ['advanced_recon'], {
        browser: false,
        max_pages: 5,
        headers,
      });
      return technologies
        .filter((one) => ['application', 'cms'].includes(one.category) && one.name !== 'Jupyter')
        .map((one) => `${one.name} ${one.version ?? ''}`.trim());
    };
    const session = { cookie: await admin.cookies.getCookieString(origin), ...admin.headers };
    const headers = Object.entries(session).flatMap(([key, value]) => (value ? [`${key}: ${value}`] : []));

    expect(await detected([])).toEqual([outside]);
    expect(await detected(headers)).toEqual([versioned(name)]);
  });
});
