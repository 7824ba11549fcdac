import type { ProviderId } from '../../../shared/catalogue/providers.js';
import { providerFor } from '../tickets/provider.js';
import { TRACKERS } from '../tickets/registry.js';
import { arcsight } from './arcsight.js';
import { chronicle } from './chronicle.js';
import { elastic } from './elastic.js';
import { email } from './email.js';
import type { Provider } from './provider.js';
import { qradar } from './qradar.js';
import { sentinel } from './sentinel.js';
import { slack } from './slack.js';
import { splunk } from './splunk.js';
import { webhook } from './webhook.js';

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
  github: providerFor(TRACKERS.github),
  jira: providerFor(TRACKERS.jira),
};
