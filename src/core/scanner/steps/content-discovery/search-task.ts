import * as z from 'zod';
import { hostOf } from '../../../platform/net/host.js';
import { plural } from '../../../shared/support/text.js';
import type { Quota, Task } from '../../engine/step.js';
import { shapeOf } from '../../web/pages/shape.js';
import { Requester } from '../../web/probing/requester.js';
import { Calibration } from './calibration.js';
import { Search } from './search.js';
import { wordsOf } from './word-list.js';

const BOUNDS = {
  /** A longer list is tried in the targets' own folders alone. */
  wordsEverywhere: 5000,
  foldersPerOrigin: 30,
  folderDepth: 4,
};

const inputSchema = z.object({
  folder: z.string(),
  /** A target names it, so no bound keeps it out. */
  isTarget: z.boolean(),
});

export const searchTask: Task<z.infer<typeof inputSchema>> = {
  id: 'content_discovery.search',
  step: 'content_discovery',
  input: inputSchema,
  checks: ['unlinked-content'],
  concurrency: { total: 4, perHost: 1 },

  describe: ({ folder }, plan) => ({
    host: hostOf(folder),
    place: folder,
    size: wordsOf(plan).length,
  }),

  quotas({ folder, isTarget }, plan): Quota[] {
    if (isTarget) return [];
    const url = new URL(folder);
    const place = `${url.origin}/…`;
    if (wordsOf(plan).length > BOUNDS.wordsEverywhere) {
      const reason = `A list of over ${plural(BOUNDS.wordsEverywhere, 'word')} is tried only in a target's own folder`;
      return [{ place, limit: 0, reason }];
    }
    if (url.pathname.split('/').length - 2 > BOUNDS.folderDepth) {
      return [
        { place, limit: 0, reason: `The word list is not tried deeper than ${BOUNDS.folderDepth} folders` },
      ];
    }
    return [
      {
        place: shapeOf(url),
        limit: 3,
        reason: 'Deduplicated: the word list is tried in only 3 folders of this shape',
      },
      {
        place,
        limit: BOUNDS.foldersPerOrigin,
        reason: `The word list is tried in only ${BOUNDS.foldersPerOrigin} folders of an origin`,
      },
    ];
  },

  async run({ folder }, unit) {
    const requester = new Requester(unit);
    const objection = requester.objectionTo(new URL(folder));
    if (objection !== undefined) {
      unit.cover({ status: 'skipped', reason: objection });
      return;
    }
    await new Search(
      folder,
      wordsOf(unit.plan),
      await Calibration.of(folder, requester),
      requester,
      unit,
    ).run();
  },
};
