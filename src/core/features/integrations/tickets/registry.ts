import type { TrackerProviderId } from '../../../shared/catalogue/providers.js';
import { github } from './github.js';
import { jira } from './jira.js';
import type { Tracker } from './tracker.js';

export const TRACKERS: Record<TrackerProviderId, Tracker> = { github, jira };
