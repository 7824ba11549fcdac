import type { Api } from '../../core/api/context.js';
import { PROVIDER_NAMES } from '../../core/shared/catalogue/providers.js';
import { API } from '../../core/shared/contracts/api/index.js';
import { placeOfTracker, type Tracker } from '../../core/shared/contracts/destinations.js';
import type { Ticket } from '../../core/shared/contracts/finding.js';
import { chooseNamed } from '../../core/shared/support/choose-named.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { plural } from '../../core/shared/support/text.js';
import { validate } from '../../core/shared/support/validate.js';
import { type Listing, minuteOrNever, printItem, printListing } from '../output/listing.js';
import { readTextFile } from '../scanning/scan-files.js';
import { EXIT } from '../support/exit.js';
import { type Flags, textOf, wordOf } from '../support/options.js';
import { tell } from '../support/terminal.js';
import { callInProject, callOnce, inWorkspace } from '../workspace/open.js';

const COLUMNS: Listing<Tracker>['columns'] = {
  Name: ({ name }) => name,
  Kind: ({ provider }) => PROVIDER_NAMES[provider],
  Place: placeOfTracker,
  Status: ({ status, last_error }) => last_error ?? status,
  Waiting: ({ deliveries }) => String(deliveries.waiting + deliveries.failed),
  'Synced (UTC)': ({ last_sync }) => minuteOrNever(last_sync),
};

const TICKET_COLUMNS: Listing<Ticket>['columns'] = {
  Finding: ({ finding_id }) => finding_id,
  State: ({ state }) => state,
  Ticket: ({ url, error }) => url ?? error ?? '',
};

export async function list(_: string[], flags: Flags): Promise<void> {
  const { trackers: items } = await callInProject(flags, 'listTrackers', {});
  await printListing(flags, {
    items,
    columns: COLUMNS,
    whenEmpty: 'No trackers. See "parapet trackers add --help".',
  });
}

export async function add([kind, place]: string[], flags: Flags): Promise<void> {
  // The token has no flag, which every user of the machine could read.
  const token = process.env.PARAPET_TRACKER_TOKEN;
  if (!token) throw new ParapetError('Put the token in the variable PARAPET_TRACKER_TOKEN.');
  const [provider, ca] = [wordOf(kind), textOf(flags.ca)];
  const given = {
    ...(provider === 'jira'
      ? { project_key: place, site_url: flags.url }
      : { repository: place, api_url: flags.url }),
    account: flags.account,
    issue_type: flags.issueType,
    token,
    ca_certificate: ca && (await readTextFile(ca)).content,
  };
  const settings = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const input = validate(
    API.createTracker.input,
    { provider, name: flags.name ?? place, settings },
    'option',
  );
  await printItem(flags, await callInProject(flags, 'createTracker', input), COLUMNS);
}

export function sync([name = '']: string[], flags: Flags): Promise<void> {
  return inWorkspace(flags, async (api, project) => {
    await api.call('syncDestination', { id: (await chooseTracker(api, project, name)).id });
    tell('It is due now. A running server does the work.');
  });
}

export function remove([name = '']: string[], flags: Flags): Promise<void> {
  return inWorkspace(flags, async (api, project) => {
    const tracker = await chooseTracker(api, project, name);
    await api.call('deleteTracker', { id: tracker.id });
    tell(`Removed ${tracker.name}.`);
  });
}

export async function ticket(findings: string[], flags: Flags): Promise<number> {
  const input = { findings, project: flags.project, tracker: textOf(flags.tracker) };
  const { added, tickets: items } = await callOnce(flags, 'createTickets', input);
  await printListing(flags, { items, columns: TICKET_COLUMNS });
  if (added < items.length) tell(`${plural(items.length - added, 'finding')} had a ticket already.`);
  if (items.some(({ state }) => state === 'waiting'))
    tell(
      'What waits is in the outbox, which a running server sends. "parapet findings show" then has the link.',
    );
  return items.some(({ error }) => error !== null) ? EXIT.error : EXIT.done;
}

async function chooseTracker(api: Api, project: string | undefined, name: string): Promise<Tracker> {
  return chooseNamed((await api.call('listTrackers', { project })).trackers, name, 'tracker');
}
