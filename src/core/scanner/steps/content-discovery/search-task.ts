import * as z from 'zod';
import { hostOf } from '../../../platform/net/host.js';
import { plural } from '../../../shared/support/text.js';
import type { Plan } from '../../engine/plan.js';
import type { Quota, Task } from '../../engine/step.js';
import { shapeOf } from '../../web/pages/shape.js';
import { Requester } from '../../web/probing/requester.js';
import { BEST_WORDS } from './built-in-words.js';
import { Calibration } from './calibration.js';
import { type FolderKind, folderKindSchema } from './folder-kinds.js';
import { Search } from './search.js';
import { wordsOf } from './word-list.js';

const BOUNDS = {
  /** A longer list is tried in the targets' own folders alone. */
  wordsEverywhere: 5000,
  foldersPerOrigin: 30,
  folderDepth: 4,
};

/** They keep the built-in list to about 1,000 requests an origin. A kind may use what the lesser kinds leave. */
const BUDGETS: readonly { kinds: readonly FolderKind[]; limit: number; what: string }[] = [
  { kinds: ['static'], limit: 1, what: 'of static files' },
  { kinds: ['static', 'virtual'], limit: 3, what: 'that may be mere routes or hold static files' },
  { kinds: ['static', 'virtual', 'real'], limit: 7, what: 'that the site links to' },
  { kinds: ['static', 'virtual', 'real', 'unlinked'], limit: 10, what: 'of an origin' },
];

const inputSchema = z.object({
  folder: z.string(),
  /** A target names it, so no bound keeps it out. */
  isTarget: z.boolean(),
  /** Set where only the best of the built-in words are tried. */
  kind: folderKindSchema.optional(),
});
type Input = z.infer<typeof inputSchema>;

function wordsFor({ kind }: Input, plan: Plan): readonly string[] {
  return kind ? BEST_WORDS : wordsOf(plan);
}

export const searchTask: Task<Input> = {
  id: 'content_discovery.search',
  step: 'content_discovery',
  input: inputSchema,
  checks: ['unlinked-content'],
  concurrency: { total: 4, perHost: 1 },
  priority: 'last',

  describe: (input, plan) => ({
    host: hostOf(input.folder),
    place: input.folder,
    identity: input.kind ? `${input.folder} in part` : input.folder,
    size: wordsFor(input, plan).length,
  }),

  quotas({ folder, isTarget, kind }, plan): Quota[] {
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
      ...BUDGETS.filter(({ kinds }) => kind && kinds.includes(kind)).map(({ limit, what }) => ({
        place,
        limit,
        reason: `The built-in word list is tried in only ${plural(limit, 'folder')} ${what}`,
      })),
      {
        place,
        limit: BOUNDS.foldersPerOrigin,
        reason: `The word list is tried in only ${BOUNDS.foldersPerOrigin} folders of an origin`,
      },
    ];
  },

  async run(input, unit) {
    const { folder, kind } = input;
    const requester = new Requester(unit);
    const objection = requester.objectionTo(new URL(folder));
    if (objection !== undefined) {
      unit.cover({ status: 'skipped', reason: objection });
      return;
    }
    if (kind) {
      const reason = `Outside a target's own folder, only the ${BEST_WORDS.length} most valuable built-in words are tried. A list given with --wordlist is tried whole`;
      unit.cover({ status: 'skipped', place: `${new URL(folder).origin}/…`, reason });
    }
    await new Search(
      folder,
      wordsFor(input, unit.plan),
      await Calibration.of(folder, requester),
      requester,
      unit,
    ).run();
  },
};
