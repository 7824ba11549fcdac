import { redirectOf } from '../../../platform/net/http-message.js';
import type { Step } from '../../engine/step.js';
import { foldersOf, targetFolderOf } from '../../web/pages/folders.js';
import { isListing } from '../../web/pages/listing.js';
import { kindOfFolder } from './folder-kinds.js';
import { searchTask } from './search-task.js';
import { vetWordList } from './word-list.js';

const TARGET_FOLDERS = 'target folders';

export const contentDiscovery: Step = {
  id: 'content_discovery',
  tasks: [searchTask],
  needs: ['web_crawl'],
  produces: () => ['link'],
  consumes: () => ['page'],
  nothingToDo: 'No web service was found',

  vet: ({ wordlist }) => (wordlist === null ? [] : vetWordList(wordlist)),

  start() {
    // Its folders all come from the crawl, which finds out a target's scheme and follows its redirects.
  },

  onLead(lead, work) {
    if (lead.kind !== 'page') return;
    const page = lead.data;
    const next = redirectOf(page.response);
    // A site that has moved, as from http to https, is searched where it now is.
    if (next && next.origin !== page.url.origin && next.pathname === page.url.pathname) return;

    const target = targetFolderOf(page);
    if (target !== undefined) {
      work.notes.write({ topic: TARGET_FOLDERS, key: target, value: '' }, Infinity);
      work.enqueue(searchTask, { folder: target, isTarget: true });
    }
    const isBuiltIn = work.plan.wordlist === null;
    // A listing leaves nothing to guess.
    if (isBuiltIn && (page.context.listingRoot !== null || isListing(page))) return;
    for (const folder of foldersOf(page)) {
      if (work.notes.on(TARGET_FOLDERS).has(folder)) continue;
      const kind = isBuiltIn ? kindOfFolder(folder, page) : undefined;
      work.enqueue(searchTask, { folder, isTarget: false, kind });
    }
  },
};
