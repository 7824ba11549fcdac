import * as z from 'zod';
import { hostOf } from '../../../platform/net/host.js';
import type { StepContext, Task } from '../../engine/step.js';
import { FeedSurvey } from '../../templates/feed/feed-survey.js';
import { COMMUNITY_TEMPLATES } from '../../templates/feed-names.js';

const SIZE = 200;
const MAX_APPLICATIONS = 5;
const SOFTWARE_OF_AN_ORIGIN = 200;

const inputSchema = z.object({
  folder: z.string(),
  /** For an application that has a folder to itself: only its templates run there. */
  application: z.string().optional(),
});

/** Runs the feed's templates in one folder, once the crawl has shown what the site is made of. */
export const feedTemplatesTask: Task<z.infer<typeof inputSchema>> = {
  id: 'vuln_scan.templates',
  step: 'vuln_scan',
  input: inputSchema,
  checks: [COMMUNITY_TEMPLATES],
  retest: { isExposure: true },
  concurrency: { total: 4, perHost: 1 },
  describe: ({ folder, application = '' }) => ({
    host: hostOf(folder),
    place: folder,
    identity: `${folder} ${application}`,
    size: SIZE,
    waitsFor: 'request_template',
  }),

  quotas({ folder, application }) {
    const reason = `Templates run in the folders of only ${MAX_APPLICATIONS} applications of an origin`;
    return application ? [{ place: new URL(folder).origin, reason, limit: MAX_APPLICATIONS }] : [];
  },

  run({ folder, application }, unit) {
    const url = new URL(folder);
    const software = (): string[] =>
      application ? [application] : [...unit.notes.on(topicOf(url.origin)).keys()];
    return new FeedSurvey(url, unit, { software, isNarrow: application !== undefined, size: SIZE }).run();
  },
};

/** Says whether it is new to the origin. */
export function noteSoftware(origin: string, name: string, { notes }: StepContext): boolean {
  const isNew = !notes.on(topicOf(origin)).has(name);
  notes.write({ topic: topicOf(origin), key: name, value: '' }, SOFTWARE_OF_AN_ORIGIN);
  return isNew;
}

function topicOf(origin: string): string {
  return `software at ${origin}`;
}
