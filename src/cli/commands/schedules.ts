import type { Api } from '../../core/api/context.js';
import { splitTargets } from '../../core/platform/net/target.js';
import { API } from '../../core/shared/contracts/api/index.js';
import type { Schedule } from '../../core/shared/contracts/schedule.js';
import { chooseNamed } from '../../core/shared/support/choose-named.js';
import { listSome } from '../../core/shared/support/text.js';
import { validate } from '../../core/shared/support/validate.js';
import { type Listing, minuteOrNever, printItem, printListing } from '../output/listing.js';
import { type Flags, itemsOf, textOf, textsOf } from '../support/options.js';
import { tell } from '../support/terminal.js';
import { callInProject, inWorkspace } from '../workspace/open.js';

const NEEDS_SERVER = 'Schedules run while a server does, as "parapet dashboard".';

const COLUMNS: Listing<Schedule>['columns'] = {
  Name: ({ name }) => name,
  When: ({ cron, timezone }) => `${cron} ${timezone}`,
  Scans: ({ targets, tags }) => listSome([...targets, ...tags.map((tag) => `tag ${tag}`)], 3),
  'Next (UTC)': ({ paused, next_run_at }) => (paused ? 'paused' : minuteOrNever(next_run_at)),
  'Last scan': ({ last_scan_id, last_scan_status }) =>
    last_scan_id ? `${last_scan_id} ${last_scan_status}` : '',
  Note: ({ note }) => note ?? '',
};

export async function list(_: string[], flags: Flags): Promise<void> {
  const { schedules: items } = await callInProject(flags, 'listSchedules', {});
  await printListing(flags, {
    items,
    columns: COLUMNS,
    whenEmpty: 'No schedules. See "parapet schedules add --help".',
  });
}

export async function add([name, ...targets]: string[], flags: Flags): Promise<void> {
  const input = validate(API.createSchedule.input, { ...fieldsOf(targets, flags), name }, 'option');
  await printItem(flags, await callInProject(flags, 'createSchedule', input), COLUMNS);
  tell(NEEDS_SERVER);
}

export function set([name = '', ...targets]: string[], flags: Flags): Promise<void> {
  return change(name, flags, (api, id) =>
    api.call(
      'updateSchedule',
      validate(API.updateSchedule.input, { ...fieldsOf(targets, flags), name: flags.name, id }, 'option'),
    ),
  );
}

export function pause([name = '']: string[], flags: Flags): Promise<void> {
  return change(name, flags, (api, id) => api.call('updateSchedule', { id, paused: true }));
}

export function resume([name = '']: string[], flags: Flags): Promise<void> {
  return change(name, flags, (api, id) => api.call('updateSchedule', { id, paused: false }));
}

export async function run([name = '']: string[], flags: Flags): Promise<void> {
  await change(name, flags, (api, id) => api.call('runSchedule', { id }));
  tell(NEEDS_SERVER);
}

export function remove([name = '']: string[], flags: Flags): Promise<void> {
  return inWorkspace(flags, async (api, project) => {
    const schedule = await chooseSchedule(api, project, name);
    await api.call('deleteSchedule', { id: schedule.id });
    tell(`Removed ${schedule.name}.`);
  });
}

function fieldsOf(targets: readonly string[], flags: Flags): Record<string, unknown> {
  const profile = textOf(flags.profile);
  return {
    cron: flags.cron,
    timezone: flags.timezone,
    targets: targets.length > 0 ? targets.flatMap(splitTargets) : undefined,
    tags: itemsOf(flags.tag),
    hours: textsOf(flags.hours)?.filter(Boolean),
    profile_id: profile === '' ? null : profile,
    authorized: flags.authorized,
  };
}

async function change(
  name: string,
  flags: Flags,
  call: (api: Api, id: string) => Promise<Schedule>,
): Promise<void> {
  const changed = await inWorkspace(flags, async (api, project) =>
    call(api, (await chooseSchedule(api, project, name)).id),
  );
  await printItem(flags, changed, COLUMNS);
}

async function chooseSchedule(api: Api, project: string | undefined, name: string): Promise<Schedule> {
  return chooseNamed((await api.call('listSchedules', { project })).schedules, name, 'schedule');
}
