import type { Tier } from './tiers.js';

export const SIEM_PROVIDERS = ['splunk', 'qradar', 'sentinel', 'arcsight', 'elastic', 'chronicle'] as const;
export type SiemProviderId = (typeof SIEM_PROVIDERS)[number];

export const CHANNEL_PROVIDERS = ['email', 'slack', 'webhook'] as const;
export type ChannelProviderId = (typeof CHANNEL_PROVIDERS)[number];

export const TRACKER_PROVIDERS = ['github', 'jira'] as const;
export type TrackerProviderId = (typeof TRACKER_PROVIDERS)[number];

export type ProviderId = SiemProviderId | ChannelProviderId | TrackerProviderId;

export const PROVIDER_NAMES: Record<ProviderId, string> = {
  splunk: 'Splunk',
  qradar: 'QRadar',
  sentinel: 'Sentinel',
  arcsight: 'ArcSight',
  elastic: 'Elastic',
  chronicle: 'Chronicle',
  email: 'E-mail',
  slack: 'Slack',
  webhook: 'Webhook',
  github: 'GitHub',
  jira: 'Jira',
};

/** The kinds of destination. */
export const FAMILIES = {
  siem: { noun: 'SIEM integration', tier: 'Enterprise', providers: SIEM_PROVIDERS },
  channel: { noun: 'notification channel', tier: 'Team', providers: CHANNEL_PROVIDERS },
  tracker: { noun: 'issue tracker', tier: 'Team', providers: TRACKER_PROVIDERS },
} as const satisfies Record<string, { noun: string; tier: Tier; providers: readonly ProviderId[] }>;

export type Family = keyof typeof FAMILIES;

export function familyOf(provider: ProviderId): Family {
  if (TRACKER_PROVIDERS.some((id) => id === provider)) return 'tracker';
  return SIEM_PROVIDERS.some((id) => id === provider) ? 'siem' : 'channel';
}

/** Seconds between two pulls from a SIEM or a tracker, or two digests to a channel. */
export const INTERVAL = { least: 60, most: 3600, usual: 300 } as const;

export const FILL_REQUIRED_FIELDS = 'Please fill in all required fields';

export const MODEL_PROVIDERS = ['openai', 'anthropic', 'ollama', 'llama.cpp'] as const;
