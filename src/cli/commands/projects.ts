import type { InputOf, ProjectEntry } from '../../core/shared/contracts/api/index.js';
import { severitySchema } from '../../core/shared/contracts/finding.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { assertWritable } from '../../core/shared/support/file-errors.js';
import { parseSettings } from '../config/keys.js';
import { printItem, printListing } from '../output/listing.js';
import { saveDownload } from '../output/output.js';
import { engagementIn } from '../scanning/engagement.js';
import { ask } from '../support/ask.js';
import { type Flags, itemsOf, textOf, textsOf } from '../support/options.js';
import { canAsk, tell } from '../support/terminal.js';
import { callOnce, inWorkspace } from '../workspace/open.js';

type ProjectChanges = Omit<InputOf<'updateProject'>, 'id'>;

const COLUMNS = {
  Name: ({ name, owner, is_own }: ProjectEntry) => (is_own ? name : `${owner}/${name}`),
  'Allow-list': ({ rules }: ProjectEntry) => rules.allow.join(', ') || 'any host',
  'Testing hours': ({ rules }: ProjectEntry) =>
    rules.hours.length > 0 ? `${rules.hours.join('; ')} (${rules.timezone})` : 'any time',
  Description: ({ description }: ProjectEntry) => description,
};

export async function list(_: string[], flags: Flags): Promise<void> {
  const { projects } = await callOnce(flags, 'listProjects', { all: flags.all === true });
  await printListing(flags, { items: projects, columns: COLUMNS });
}

export async function create([name = '']: string[], flags: Flags): Promise<void> {
  const wanted = { ...changesIn(flags), name, engagement: await engagementIn(flags) };
  await printItem(flags, await callOnce(flags, 'createProject', wanted), COLUMNS);
}

export async function set([given]: string[], flags: Flags): Promise<void> {
  const [changes, engagement] = [changesIn(flags), await engagementIn(flags)];
  if (Object.values({ ...changes, ...engagement }).every((value) => value === undefined)) {
    throw new ParapetError('Nothing to change. See "parapet projects set --help".');
  }
  const project = await inWorkspace(flags, async (api, usual) => {
    const { id } = await api.call('getProject', { project: given ?? usual });
    return api.call('updateProject', { id, ...changes, engagement });
  });
  await printItem(flags, project, COLUMNS);
}

export async function exportAll([given]: string[], flags: Flags): Promise<void> {
  const path = String(flags.output);
  assertWritable(path);
  await inWorkspace(flags, async (api, usual) => {
    const { id } = await api.call('getProject', { project: given ?? usual });
    await saveDownload(path, await api.call('exportProject', { id }));
  });
}

export function purge([given]: string[], flags: Flags): Promise<void> {
  return inWorkspace(flags, async (api) => {
    const { id, name } = await api.call('getProject', { project: given });
    if (!flags.yes) {
      if (!canAsk()) throw new ParapetError('A purge cannot be undone. Confirm it with --yes.');
      const answer = await ask(
        `This erases "${name}" with all its scans and findings, for good. Its compliance snapshots and their evidence files stay. Type its name to go on:`,
      );
      if (answer !== name)
        throw new ParapetError('That is not its name, so nothing was erased. Type it as it is written.');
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
