import type { InputOf, ProjectEntry } from '../../core/contracts/api/index.js';
import { severitySchema } from '../../core/contracts/finding.js';
import { toJson } from '../../core/formats/export/json.js';
import { ParapetError } from '../../core/support/errors.js';
import { ask } from '../ask.js';
import { parseSettings } from '../config/keys.js';
import { loadGlobalSettings } from '../config/layers.js';
import { engagementIn } from '../engagement.js';
import { printListing } from '../listing.js';
import { type Flags, itemsOf, textOf, textsOf } from '../options.js';
import { assertWritable, saveDownload } from '../output.js';
import { print, tell } from '../terminal.js';
import { inWorkspace, withWorkspace } from '../workspace/open.js';

type ProjectChanges = Omit<InputOf<'updateProject'>, 'id'>;

const COLUMNS = {
  Name: ({ name, owner, is_own }: ProjectEntry) => (is_own ? name : `${owner}/${name}`),
  'Allow-list': ({ rules }: ProjectEntry) => rules.allow.join(', ') || 'any host',
  'Testing hours': ({ rules }: ProjectEntry) =>
    rules.hours.length > 0 ? `${rules.hours.join('; ')} (${rules.timezone})` : 'any time',
  Description: ({ description }: ProjectEntry) => description,
};

export async function list(_: string[], flags: Flags): Promise<void> {
  const { projects } = await inWorkspace(flags, (api) =>
    api.call('listProjects', { all: flags.all === true }),
  );
  await printListing({ items: projects, columns: COLUMNS }, flags);
}

export async function create([name = '']: string[], flags: Flags): Promise<void> {
  const wanted = { ...changesIn(flags), name, engagement: await engagementIn(flags) };
  await printProject(await inWorkspace(flags, (api) => api.call('createProject', wanted)), flags);
}

export async function set([given]: string[], flags: Flags): Promise<void> {
  const settings = await loadGlobalSettings(flags);
  const [changes, engagement] = [changesIn(flags), await engagementIn(flags)];
  if (Object.values({ ...changes, ...engagement }).every((value) => value === undefined)) {
    throw new ParapetError('Nothing to change. See "parapet projects set --help".');
  }
  const project = await withWorkspace(settings, async (api) => {
    const { id } = await api.call('getProject', { project: given ?? settings.project });
    return api.call('updateProject', { id, ...changes, engagement });
  });
  await printProject(project, flags);
}

export async function exportAll([given]: string[], flags: Flags): Promise<void> {
  const [settings, path] = [await loadGlobalSettings(flags), String(flags.output)];
  assertWritable(path);
  await withWorkspace(settings, async (api) => {
    const { id } = await api.call('getProject', { project: given ?? settings.project });
    await saveDownload(path, await api.call('exportProject', { id }));
  });
}

export function purge([given]: string[], flags: Flags): Promise<void> {
  return inWorkspace(flags, async (api) => {
    const { id, name } = await api.call('getProject', { project: given });
    if (!flags.yes) {
      if (!process.stdin.isTTY) throw new ParapetError('A purge cannot be undone. Confirm it with --yes.');
      const answer = await ask(
        `This erases "${name}" with all its scans and findings, for good. Type its name to go on: `,
      );
      if (answer.trim() !== name) throw new ParapetError('That is not its name, so nothing was erased.');
    }
    await api.call('purgeProject', { id });
    tell(`Project "${name}" was erased.`);
  });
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
    worker: textOf(flags.worker),
    due_days: dueDaysIn(flags),
    members: itemsOf(flags.members),
  };
}

function printProject(project: ProjectEntry, flags: Flags): Promise<void> {
  return flags.format === 'json'
    ? print(toJson(project))
    : printListing({ items: [project], columns: COLUMNS }, flags);
}
