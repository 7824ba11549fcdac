import type { ProviderId } from '../../../shared/catalogue/providers.js';
import { email } from '../notify/channels/email.js';
import { slack } from '../notify/channels/slack.js';
import { webhook } from '../notify/channels/webhook.js';
import { arcsight } from '../siem/providers/arcsight.js';
import { chronicle } from '../siem/providers/chronicle.js';
import { elastic } from '../siem/providers/elastic.js';
import { qradar } from '../siem/providers/qradar.js';
import { sentinel } from '../siem/providers/sentinel.js';
import { splunk } from '../siem/providers/splunk.js';
import type { Provider } from './provider.js';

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
};
