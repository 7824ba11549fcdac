import type { CheckGuidance } from '../fixes/guidance.js';

/** Stands for all the templates of the feed, in coverage and for `--skip-check`. */
export const COMMUNITY_TEMPLATES = 'community-templates';

export const TEMPLATES_GUIDANCE: CheckGuidance = { id: COMMUNITY_TEMPLATES };

/** Of the stored feed. Beside these, each template is kept as it was written, under the id of its check. */
export const FEED_KEYS = { index: 'index', skipped: 'skipped' };
