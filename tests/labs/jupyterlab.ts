import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { lacks, programPath } from '../support/programs.js';
import { scratchFolder } from '../support/resources.js';
import { type Application, type Records, rounds, watchAll, watchFiles, watchRecords } from './changes.js';
import { file, startGroup } from './daemons.js';
import { LabClient } from './lab-client.js';
import { type PageTypes, under } from './page-types.js';
import { freePort } from './ports.js';

const PASSWORD = 'jupyter-lab-password';

/** It has one page, so the rest are the data that its panels ask for. */
const PAGE_TYPES: PageTypes = {
  anonymous: ['/login'],
  signedIn: [
    '/lab',
    ...under(
      '/api/',
      String.raw`me {contents:contents/?} contents/{plans:plans\d*} kernels kernelspecs sessions terminals`,
    ),
    ...under('/lab/api/', '{settings:settings/?} workspaces/{default}'),
  ],
};

const NOTEBOOK = {
  cells: [
    { id: 'a', cell_type: 'code', source: 'print(6 * 7)', metadata: {}, outputs: [], execution_count: null },
  ],
  metadata: { kernelspec: { name: 'python3', display_name: 'Python 3' } },
  nbformat: 4,
  nbformat_minor: 5,
};

const settings = (root: string, port: number, accessLog: string) => `
def log(handler):
    with open(${JSON.stringify(accessLog)}, 'a') as out:
        print('-', handler.request.method, handler.request.uri, handler.get_status(), file=out)

c.ServerApp.update(ip='127.0.0.1', port=${port}, port_retries=0, root_dir=${JSON.stringify(root)}, log_level='ERROR')
c.ServerApp.tornado_settings = {'log_function': log}
c.PasswordIdentityProvider.hashed_password = 'sha256:salt:${createHash('sha256').update(`${PASSWORD}salt`).digest('hex')}'
c.IdentityProvider.token = ''
c.LanguageServerManager.autodetect = False
c.LabApp.update(open_browser=False, news_url=None, extension_manager='readonly')
c.LabApp.check_for_updates_class = 'jupyterlab.NeverCheckForUpdate'
`;

export function lacksJupyterlab(): boolean {
  return lacks('jupyter-lab');
}

/** JupyterLab with folders, text files and notebooks. It asks for a password and no name, so `login.user` is empty. */
export async function jupyterlab({ scale = 1 } = {}): Promise<Application> {
  const [folder, port, accessLog] = [scratchFolder(), await freePort(), file('access.log', '')];
  const [origin, root] = [`http://127.0.0.1:${port}`, join(folder, 'work')];
  for (const n of rounds(scale)) {
    mkdirSync(join(root, `plans${n}`), { recursive: true });
    writeFileSync(join(root, `plans${n}/walls.md`), '# Walls\n\nWalls have parapets.\n');
    writeFileSync(join(root, `wages${n}.csv`), 'trade,amount\nRoofer,3100\n');
    writeFileSync(join(root, `survey${n}.ipynb`), JSON.stringify(NOTEBOOK));
  }
  const config = file('config.py', settings(root, port, accessLog));
  await startGroup('jupyter-lab', ['--config', config], port, {
    HOME: folder,
    JUPYTER_RUNTIME_DIR: scratchFolder(),
    PATH: `${dirname(programPath('jupyter-lab')!)}:${process.env.PATH}`,
  });

  const [admin, url] = [new LabClient(origin), `${origin}/login`];
  await admin.open(url, { _xsrf: await admin.field(url, '_xsrf'), password: PASSWORD });
  async function running(): Promise<Records> {
    const records: Records = new Map();
    // Its own requests are told from a scan's by the slash.
    for (const kind of ['kernels', 'sessions', 'terminals'])
      for (const { id, name } of JSON.parse(await admin.open(`/api/${kind}/`)))
        records.set(`${kind} ${id ?? name}`, { name });
    return records;
  }
  return {
    origin,
    login: { url, user: '', password: PASSWORD },
    admin,
    accessLog,
    pageTypes: PAGE_TYPES,
    watch: watchAll(watchFiles(folder), watchRecords('process', running)),
  };
}
