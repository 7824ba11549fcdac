import type { ProviderId, TrackerProviderId } from '../../../shared/catalogue/providers.js';
import { arcsight } from './arcsight.js';
import { chronicle } from './chronicle.js';
import { elastic } from './elastic.js';
import { email } from './email.js';
import { github } from './github.js';
import { jira } from './jira.js';
import type { Provider } from './provider.js';
import { qradar } from './qradar.js';
import { sentinel } from './sentinel.js';
import { slack } from './slack.js';
import { splunk } from './splunk.js';
import { providerFor } from './ticket-delivery.js';
import type { Tracker } from './tracker.js';
import { webhook } from './webhook.js';

export const TRACKERS: Record<TrackerProviderId, Tracker> = { github, jira };

export const PROVIDERS: Record<ProviderId, Provider> = {
  splunk,
  qradar,
  sentinel,
  arcsight,
  elastic,
  chronicle,
  email,
  slack,
  webhook,
  github: providerFor(github),
  jira: providerFor(jira),
};
