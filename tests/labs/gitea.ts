import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { execa } from 'execa';
import { lacks, programPath } from '../support/programs.js';
import { scratchFolder } from '../support/resources.js';
import {
  type Application,
  matchesAny,
  type Records,
  rounds,
  sendmail,
  watchAll,
  watchFiles,
  watchLog,
  watchRecords,
} from './changes.js';
import { file, startGroup } from './daemons.js';
import { LabClient } from './lab-client.js';
import { type PageTypes, under } from './page-types.js';
import { freePort } from './ports.js';

export const GITEA_ADMIN = { user: 'keeper', password: 'gitea-lab-password' };
const MEMBER = 'member';

/** A sign-in stores its time, and with it the time of the row's last change. Sessions are kept in memory. */
const SET_ASIDE_COLUMNS = ['user.last_login_unix', 'user.updated_unix'];
const SET_ASIDE_STATEMENTS = [
  /^UPDATE `user` SET `last_login_unix` = \?, `updated_unix` = \? WHERE/,
  // The sign-in page clears away sessions that have run out.
  /^DELETE FROM `auth_token` WHERE expires_unix</,
  // Every view of an issue stores again that it was seen, and every view of a diff the user's way of showing one.
  // Their rows are compared all the same, and a statement with any other preference counts.
  /^UPDATE `(issue_user` SET is_read=|notification` SET `status` = .* WHERE repo_id=)/,
  /^UPDATE `user` SET `diff_view_style` = \?, `updated_unix` = \? WHERE `id`=\? \[unified /,
  /^UPDATE user_setting SET .* \[false comment_code\.show_outdated /,
];

/** The first visit to each marks a notification as read, stores a default, or makes the token that the page shows. */
function firstVisits(n: string, round: number): string[] {
  const [issue, pull] = [3 * round + 1, 3 * round + 3];
  const repositories = [`${GITEA_ADMIN.user}/walls${n}`, `${MEMBER}${n}/payroll`, `builders${n}/plans`];
  return [
    ...under(
      `/${GITEA_ADMIN.user}/walls/`,
      `issues/${issue} issues/${issue + 1} pulls/${pull} pulls/${pull}/files?show-outdated=false`,
    ),
    ...['-/admin', ...['user', `org/builders${n}`, ...repositories].map((name) => `${name}/settings`)].map(
      (page) => `/${page}/actions/runners`,
    ),
  ];
}

const USER = String.raw`/{keeper:keeper|member\d*}`;
const ORGANISATION = String.raw`/{builders:builders\d*}`;
const REPOSITORY = String.raw`/{keeper/walls:keeper/walls\d*|member\d*/payroll|builders\d*/plans}`;
const ACTIONS = 'actions/runners actions/secrets actions/variables';

const pageTypes = (commit: string): PageTypes => ({
  anonymous: [
    ...['/', USER, ORGANISATION, REPOSITORY],
    ...under('/explore/', 'repos users organizations'),
    ...under(USER, '?tab=activity ?tab=stars /-/projects /-/packages'),
    ...under(
      `${REPOSITORY}/`,
      `src/branch/{main}/{README.md} blame/branch/{main}/{README.md} commits/branch/{main} commit/{${commit}} graph branches
      tags releases releases/tag/{v1.0} compare/{main...mortar} issues issues/{1} labels milestones milestone/{1} pulls
      pulls/{3} pulls/{3}/commits pulls/{3}/files actions packages projects {wiki:wiki(/|/Home\\d*)?} {wiki:wiki/?}?action=_pages
      wiki/{Home}?action=_revision activity activity/contributors activity/code-frequency activity/recent-commits
      watchers stars forks search`,
    ),
  ],
  signedIn: [
    ...under('/', 'issues pulls milestones notifications notifications/subscriptions notifications/watching'),
    ...under('/', 'repo/create repo/migrate org/create user/settings -/admin'),
    ...under(
      '/user/settings/',
      `account notifications appearance security blocked_users applications keys packages hooks organization repos ${ACTIONS}`,
    ),
    ...under(
      `/org${ORGANISATION}/`,
      'dashboard members teams teams/{owners:owners} teams/{owners}/repositories teams/new settings',
    ),
    ...under(`/org${ORGANISATION}/settings/`, `hooks labels applications blocked_users packages ${ACTIONS}`),
    ...under(
      `${REPOSITORY}/`,
      'issues/new milestones/new releases/new fork _edit/{main}/{README.md} _new/{main}{/:/?} _upload/{main}{/:/?} settings',
    ),
    ...under(`${REPOSITORY}/settings/`, `collaboration hooks branches tags keys ${ACTIONS}`),
    ...under(
      '/-/admin/',
      `self_check users users/{2} users/{2}/edit users/new orgs repos packages auths emails hooks applications config
      config/settings notices actions/runners actions/variables monitor/stats monitor/cron monitor/queue monitor/stacktrace`,
    ),
  ],
});

const READ = /^(SELECT|BEGIN|COMMIT|ROLLBACK|PRAGMA)\b/i;

export function lacksGitea(): boolean {
  return lacks('gitea', 'git');
}

/** By SQLite's own row ids. */
export function sqliteRows(path: string, setAside: string[]): Records {
  const database = new DatabaseSync(path, { readOnly: true, timeout: 10_000 });
  const rows: Records = new Map();
  for (const { name } of database.prepare("select name from sqlite_master where type = 'table'").all()) {
    for (const { row_id, ...row } of database.prepare(`select rowid as row_id, * from "${name}"`).all()) {
      const fields = Object.entries(row).filter(([column]) => !setAside.includes(`${name}.${column}`));
      rows.set(
        `${name} ${row_id}`,
        Object.fromEntries(fields.map(([column, value]) => [column, `${value}`])),
      );
    }
  }
  database.close();
  return rows;
}

function writesIn(log: string): string[] {
  return log
    .split(/^(?=\d{4}\/\d\d\/\d\d )/m)
    .flatMap((entry) => /\[SQL\][\s(]+(\w.*) - \S+\s*$/s.exec(entry)?.[1] ?? [])
    .filter((statement) => !matchesAny([READ, ...SET_ASIDE_STATEMENTS], statement));
}

function settings(folder: string, port: number, sendmailPath: string): string {
  return `
    WORK_PATH = ${folder}
    [server]
    HTTP_ADDR = 127.0.0.1
    HTTP_PORT = ${port}
    ROOT_URL = http://127.0.0.1:${port}/
    APP_DATA_PATH = ${folder}/data
    DISABLE_SSH = true
    OFFLINE_MODE = true
    [database]
    DB_TYPE = sqlite3
    PATH = ${folder}/gitea.db
    SQLITE_JOURNAL_MODE = WAL
    SQLITE_TIMEOUT = 10000
    LOG_SQL = true
    [security]
    INSTALL_LOCK = true
    PASSWORD_HASH_ALGO = pbkdf2$1000$50
    [oauth2]
    JWT_SIGNING_ALGORITHM = ES256
    [service]
    ENABLE_NOTIFY_MAIL = true
    [mailer]
    ENABLED = true
    PROTOCOL = sendmail
    SENDMAIL_PATH = ${sendmailPath}
    FROM = gitea@lab.test
    [queue]
    TYPE = channel
    [indexer]
    ISSUE_INDEXER_TYPE = db
    [cron.update_checker]
    ENABLED = false
    [log]
    MODE = file
    ROOT_PATH = ${folder}/log
    logger.router.MODE =
    logger.access.MODE = file
    ACCESS_LOG_TEMPLATE = {{.Start.UTC.Format "15:04:05"}} {{.Ctx.Req.Method}} {{.Ctx.Req.URL.RequestURI}} {{.ResponseWriter.Status}}
    [log.file]
    LOG_ROTATE = false`;
}

/** A round adds a user, an organisation and three repositories, and work to the first repository. */
async function seed(origin: string, n: string, round: number): Promise<void> {
  async function post(user: string, path: string, body: object): Promise<void> {
    const response = await fetch(`${origin}/api/v1${path}`, {
      method: 'POST',
      headers: {
        authorization: `Basic ${btoa(`${user}:${GITEA_ADMIN.password}`)}`,
        'content-type': 'application/json',
      },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${response.status} from ${path}: ${await response.text()}`);
  }
  const [admin, member, walls] = [GITEA_ADMIN.user, MEMBER + n, `/repos/${GITEA_ADMIN.user}/walls`];
  await post(admin, '/admin/users', {
    username: member,
    email: `${member}@lab.test`,
    password: GITEA_ADMIN.password,
    must_change_password: false,
  });
  await post(admin, '/orgs', { username: `builders${n}` });
  await post(admin, `/orgs/builders${n}/repos`, { name: 'plans', auto_init: true });
  await post(member, '/user/repos', { name: 'payroll', private: true, auto_init: true });
  await post(admin, '/user/repos', { name: `walls${n}`, description: 'All about walls', auto_init: true });
  await post(admin, `${walls}/contents/mortar${n}.md`, {
    content: btoa('# Mortar\n'),
    new_branch: `mortar${n}`,
  });
  await post(admin, `${walls}/labels`, { name: `bug${n}`, color: '#cc0000' });
  await post(admin, `${walls}/milestones`, { title: `Spring${n}` });
  await post(admin, `${walls}/issues`, {
    title: `The coping${n} is loose`,
    body: 'On the north side.',
    labels: [round + 1],
    milestone: round + 1,
  });
  await post(member, `${walls}/issues/${3 * round + 1}/comments`, { body: 'On the south side too.' });
  await post(member, `${walls}/issues`, { title: `Paint the gate${n}`, closed: true });
  await post(admin, `${walls}/pulls`, { title: `Describe the mortar${n}`, head: `mortar${n}`, base: 'main' });
  await post(admin, `${walls}/releases`, { tag_name: `v1.${round}`, name: `Course ${round + 1}` });
  await post(admin, `${walls}/wiki/new`, { title: `Home${n}`, content_base64: btoa('Walls have parapets.') });
}

/** Gitea on SQLite, with two users, an organisation, and public and private repositories that have been worked in. */
export async function gitea({ scale = 1 } = {}): Promise<Application> {
  const [folder, port, mail] = [scratchFolder(), await freePort(), sendmail()];
  const origin = `http://127.0.0.1:${port}`;
  const config = ['--config', file('app.ini', settings(folder, port, mail.program))];
  const run = (...args: string[]) => execa(programPath('gitea')!, [...config, ...args]);
  await startGroup('gitea', [...config, 'web'], port);
  await run(
    'admin',
    'user',
    'create',
    '--admin',
    '--username',
    GITEA_ADMIN.user,
    '--password',
    GITEA_ADMIN.password,
    '--email',
    'keeper@lab.test',
  );
  for (const [round, n] of rounds(scale).entries()) await seed(origin, n, round);

  const [admin, url] = [new LabClient(origin), `${origin}/user/login`];
  await admin.open(url, { user_name: GITEA_ADMIN.user, password: GITEA_ADMIN.password });
  for (const page of rounds(scale).flatMap(firstVisits)) await admin.open(page);
  const [, commit] = /\/commit\/(\w+)/.exec(await admin.open(`/${GITEA_ADMIN.user}/walls`))!;

  const watch = watchAll(
    watchRecords('row', () => sqliteRows(join(folder, 'gitea.db'), SET_ASIDE_COLUMNS)),
    watchLog('statement', join(folder, 'log/gitea.log'), writesIn),
    watchFiles(join(folder, 'data')),
    mail.watch,
  );
  // Mail, among other work, waits in queues.
  const settle = () => run('manager', 'flush-queues');
  return {
    origin,
    login: { url, ...GITEA_ADMIN },
    admin,
    accessLog: join(folder, 'log/access.log'),
    pageTypes: pageTypes(commit!),
    async watch() {
      const list = await settle().then(watch);
      return () => settle().then(list);
    },
  };
}
