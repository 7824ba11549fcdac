import { severitySchema } from '../../core/contracts/finding.js';
import type { Project } from '../../core/contracts/project.js';
import type { Engagement } from '../../core/contracts/report.js';
import { toJson } from '../../core/formats/export/json.js';
import { listAuthorizations } from '../../core/projects/authorizations.js';
import { saveEngagement } from '../../core/projects/engagement.js';
import {
  createProject,
  DEFAULT_PROJECT,
  listProjects,
  type ProjectChanges,
  updateProject,
} from '../../core/projects/projects.js';
import type { Database } from '../../core/store/sql.js';
import { withStore } from '../../core/store/store.js';
import { ParapetError } from '../../core/support/errors.js';
import { parseSettings } from '../config/keys.js';
import { loadSettings } from '../config/layers.js';
import { engagementIn } from '../engagement.js';
import { printListing } from '../listing.js';
import { type Flags, itemsOf, textOf, textsOf } from '../options.js';
import { print } from '../terminal.js';

const COLUMNS = {
  Name: ({ name }: Project) => name,
  'Allow-list': ({ rules }: Project) => rules.allow.join(', ') || 'any host',
  'Testing hours': ({ rules }: Project) =>
    rules.hours.length > 0 ? `${rules.hours.join('; ')} (${rules.timezone})` : 'any time',
  Description: ({ description }: Project) => description,
};

export async function list(_: string[], flags: Flags): Promise<void> {
  const items = await withStore(async ({ db }) => {
    const projects = await listProjects(db);
    return Promise.all(
      projects.map(async (project) => ({
        ...project,
        authorizations: await listAuthorizations(db, project.id),
      })),
    );
  });
  await printListing({ items, columns: COLUMNS }, flags);
}

export async function create([name = '']: string[], flags: Flags): Promise<void> {
  await save(flags, await engagementIn(flags), (db) => createProject(db, name, changesIn(flags)));
}

export async function set([given]: string[], flags: Flags): Promise<void> {
  const name = given ?? (await loadSettings(flags)).project ?? DEFAULT_PROJECT;
  const changes = changesIn(flags);
  const details = await engagementIn(flags);
  if (Object.values({ ...changes, ...details }).every((value) => value === undefined)) {
    throw new ParapetError('Nothing to change. See "parapet projects set --help".');
  }
  await save(flags, details, (db) => updateProject(db, name, changes));
}

async function save(
  flags: Flags,
  details: Partial<Engagement>,
  write: (trx: Database) => Promise<Project>,
): Promise<void> {
  const project = await withStore(({ db }) =>
    db.transaction().execute(async (trx) => {
      const written = await write(trx);
      await saveEngagement(trx, written.id, details);
      return written;
    }),
  );
  await printProject(project, flags);
}

function dueDaysIn(flags: Flags): ProjectChanges['due_days'] {
  const entries = itemsOf(flags.due)?.map((item) => {
    const [, name = '', days] = /^(\w+) ?= ?(\d+|none)$/.exec(item.toLowerCase()) ?? [];
    if (!severitySchema.safeParse(name).success)
      throw new ParapetError(`--due "${item}": write it like high=14 or low=none.`);
    return [name, days === 'none' ? null : Number(days)];
  });
  return entries && Object.fromEntries(entries);
}

function changesIn(flags: Flags): ProjectChanges {
  const { scope: allow } = parseSettings({ scope: flags.allow }, () => '--allow');
  if (allow?.length === 0)
    throw new ParapetError('--allow is empty. To allow every host, use --clear-allow.');
  return {
    name: textOf(flags.name),
    description: textOf(flags.description),
    allow: flags.clearAllow ? [] : allow,
    hours: flags.clearHours ? [] : textsOf(flags.hours),
    timezone: textOf(flags.timezone),
    due_days: dueDaysIn(flags),
  };
}

function printProject(project: Project, flags: Flags): Promise<void> {
  return flags.format === 'json'
    ? print(toJson(project))
    : printListing({ items: [project], columns: COLUMNS }, flags);
}
