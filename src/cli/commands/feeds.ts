import { stat } from 'node:fs/promises';
import type { Api } from '../../core/api/context.js';
import type { ImportFile } from '../../core/results/imports/read-file.js';
import {
  FEED_NAMES,
  FETCHED_FEEDS,
  type FetchedFeed,
  NVD_NOTICE,
} from '../../core/shared/catalogue/feeds.js';
import type { FeedStatus } from '../../core/shared/contracts/api/index.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { plural, truncate } from '../../core/shared/support/text.js';
import { loadSettings } from '../config/layers.js';
import { printListing } from '../output/listing.js';
import { EXIT, Interrupted } from '../support/exit.js';
import { interruptible } from '../support/interrupt.js';
import type { Flags } from '../support/options.js';
import { archiveOfFolder } from '../support/template-folder.js';
import { tell } from '../support/terminal.js';
import { fileAt } from '../support/upload.js';
import { callOnce, inWorkspace, withWorkspace } from '../workspace/open.js';

const SEE_SKIPPED = '"parapet feeds skipped" lists the templates that are never run, and why.';

export async function status(_: string[], flags: Flags): Promise<void> {
  const { feeds } = await callOnce(flags, 'listFeeds', {});
  await printFeeds(feeds, flags);
}

export async function update(names: string[], flags: Flags): Promise<number> {
  const unknown = names.find((name) => !FETCHED_FEEDS.some((id) => id === name));
  if (unknown !== undefined)
    throw new ParapetError(
      `There is no feed "${truncate(unknown, 40)}" to fetch. Feeds: ${FETCHED_FEEDS.join(', ')}.`,
    );
  const settings = await loadSettings(flags);
  const feeds: FeedStatus[] = [];
  await withWorkspace(settings, (api) =>
    stoppable(async (signal) => {
      for (const id of FETCHED_FEEDS.filter((one) => names.length === 0 || names.includes(one)))
        feeds.push(await fetchFeed(api, id, settings.offline === true, signal));
    }),
  );
  await printFeeds(feeds, flags);
  const failed = feeds.filter(({ error }) => error !== null).length;
  if (failed === 0) return EXIT.done;
  tell(`${plural(failed, 'feed')} could not be updated. What was stored before is kept.`);
  return failed === feeds.length ? EXIT.error : EXIT.incomplete;
}

export async function importFiles(paths: string[], flags: Flags): Promise<void> {
  const files = await Promise.all([...new Set(paths)].map(fileOrFolderAt));
  const imported = await inWorkspace(flags, (api) =>
    stoppable((signal) => api.call('importFeeds', {}, { files, signal })),
  ).finally(() => paths.includes('-') && process.stdin.destroy());
  await printListing(flags, {
    items: imported.files,
    columns: {
      File: ({ name }) => name,
      Feed: ({ feed }) => FEED_NAMES[feed],
      Entries: ({ entries }) => String(entries),
      Skipped: ({ skipped }) => String(skipped),
    },
  });
  if (imported.files.some(({ feed, skipped }) => feed === 'templates' && skipped > 0)) tell(SEE_SKIPPED);
}

export async function skipped(_: string[], flags: Flags): Promise<void> {
  const { templates } = await callOnce(flags, 'listSkippedTemplates', {});
  await printListing(flags, {
    items: templates,
    columns: { Template: ({ name }) => name, 'Skipped because': ({ reason }) => reason },
  });
}

async function fileOrFolderAt(path: string): Promise<ImportFile> {
  const isFolder = await stat(path).then(
    (stats) => stats.isDirectory(),
    () => false,
  );
  return isFolder ? archiveOfFolder(path) : fileAt(path);
}

async function fetchFeed(
  api: Api,
  id: FetchedFeed,
  offline: boolean,
  signal: AbortSignal,
): Promise<FeedStatus> {
  const advice = id === 'nvd' ? ' The first time is slow; it can be stopped and goes on from there.' : '';
  tell(`Fetching ${FEED_NAMES[id]}.${advice}`);
  for (;;) {
    const { feed, remaining } = await api.call('updateFeed', { feed: id, offline }, { signal });
    if (remaining === null) return feed;
    tell(`${FEED_NAMES[id]}: ${remaining} to go.`);
  }
}

function stoppable<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  return interruptible((signal) =>
    work(signal).catch((error: unknown) => {
      if (!signal.aborted) throw error;
      tell('Interrupted. What had been stored is kept.');
      throw new Interrupted();
    }),
  );
}

async function printFeeds(items: readonly FeedStatus[], flags: Flags): Promise<void> {
  await printListing(flags, {
    items,
    columns: {
      Feed: ({ id }) => id,
      Name: ({ name }) => name,
      State: ({ state }) => state.replace('_', ' '),
      Entries: ({ entries }) => String(entries),
      Date: ({ updated_at }) => updated_at?.slice(0, 10) ?? '',
      Age: ({ age_days }) => (age_days === null ? '' : plural(age_days, 'day')),
    },
  });
  for (const { id, error } of items) if (error !== null) tell(`The last update of ${id} failed: ${error}`);
  if (items.some(({ id, entries }) => id === 'nvd' && entries > 0)) tell(NVD_NOTICE);
}
