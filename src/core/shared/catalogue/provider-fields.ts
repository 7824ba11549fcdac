import type { ProviderId } from './providers.js';

/** One setting of a provider. The form and the server's checks are both made from these. */
export interface ProviderField {
  key: string;
  label: string;
  /** A `base` is a URL that paths are added to. A `word` has no spaces, and a `line` no line breaks. */
  kind: 'base' | 'url' | 'syslog' | 'word' | 'line' | 'document' | 'certificate' | 'fingerprints' | 'emails';
  /** What a value that goes into a path or a query must look like. */
  pattern?: RegExp;
  /** The value is stored encrypted, and never returned. */
  isSecret?: true;
  /** True, or the setting that makes it required once that is given. */
  required?: true | string;
  /** Alerts are pulled only where this is given. */
  turnsOnPull?: true;
  /** The default value. */
  usual?: string;
  example?: string;
  hint?: string;
  /** Few installations need it. */
  isRare?: true;
}

const ENDPOINT = { key: 'endpoint_url', label: 'Endpoint URL', kind: 'base', required: true } as const;

const SYSLOG = { ...ENDPOINT, kind: 'syslog' } as const;

const AUTHORITY: ProviderField = {
  key: 'ca_certificate',
  label: 'CA certificate',
  kind: 'certificate',
  hint: "In PEM, for a server with a private authority's certificate or its own. Only this one is then trusted.",
  isRare: true,
};

const PINS: ProviderField = {
  key: 'certificate_fingerprints',
  label: 'Certificate fingerprints',
  kind: 'fingerprints',
  hint: "SHA-256, for a server whose certificate is not made out to its name, as Splunk's default one. Only these are then trusted.",
  isRare: true,
};

const word = (key: string, label: string, more?: Partial<ProviderField>): ProviderField => ({
  key,
  label,
  kind: 'word',
  required: true,
  ...more,
});

const pullFrom = (key: string, label: string, example: string): ProviderField => ({
  key,
  label,
  kind: 'base',
  turnsOnPull: true,
  example,
  hint: 'To pull alerts. Leave it empty to send only.',
});

const cloud = (key: string, label: string, usual: string): ProviderField => ({
  key,
  label,
  kind: 'base',
  required: true,
  usual,
  hint: 'Differs in a national cloud.',
  isRare: true,
});

export const PROVIDER_FIELDS: Record<ProviderId, readonly ProviderField[]> = {
  splunk: [
    { ...ENDPOINT, example: 'https://splunk.example.com:8088', hint: 'The HTTP Event Collector.' },
    word('hec_token', 'HEC token', { isSecret: true }),
    { key: 'index', label: 'Index', kind: 'word', hint: "Leave it empty for the token's default index." },
    pullFrom('search_url', 'Search API URL', 'https://splunk.example.com:8089'),
    word('search_token', 'Authentication token', { isSecret: true, required: 'search_url' }),
    {
      key: 'search_query',
      label: 'Search for alerts',
      kind: 'line',
      required: 'search_url',
      usual: 'index=notable',
      hint: 'The notable index exists with Enterprise Security.',
    },
    AUTHORITY,
    PINS,
  ],
  qradar: [
    {
      ...SYSLOG,
      example: 'tls://qradar.example.com:6514',
      hint: 'Takes LEEF over tcp://, udp:// or tls://.',
    },
    pullFrom('console_url', 'Console URL', 'https://qradar.example.com'),
    word('token', 'Authorized service token', { isSecret: true, required: 'console_url' }),
    AUTHORITY,
    PINS,
  ],
  sentinel: [
    {
      ...ENDPOINT,
      example: 'https://name.westeurope-1.ingest.monitor.azure.com',
      hint: 'The logs ingestion endpoint.',
    },
    word('tenant_id', 'Tenant ID'),
    word('client_id', 'Client ID'),
    word('client_secret', 'Client secret', { isSecret: true }),
    word('rule_id', 'Data collection rule', { example: 'dcr-…', hint: 'Its immutable ID.' }),
    word('stream', 'Stream name', { usual: 'Custom-Parapet_CL' }),
    {
      key: 'workspace',
      label: 'Workspace name',
      kind: 'word',
      turnsOnPull: true,
      hint: 'To pull incidents. Leave it empty to send only.',
    },
    word('subscription_id', 'Subscription ID', { required: 'workspace' }),
    word('resource_group', 'Resource group', { required: 'workspace' }),
    cloud('login_url', 'Sign-in URL', 'https://login.microsoftonline.com'),
    cloud('management_url', 'Resource Manager URL', 'https://management.azure.com'),
    cloud('monitor_audience', 'Azure Monitor audience', 'https://monitor.azure.com'),
    AUTHORITY,
  ],
  arcsight: [
    {
      ...SYSLOG,
      example: 'tcp://connector.example.com:514',
      hint: 'A syslog SmartConnector, for CEF over tcp://, udp:// or tls://.',
    },
    pullFrom('manager_url', 'ESM Manager URL', 'https://esm.example.com:8443'),
    { key: 'username', label: 'ESM user', kind: 'line', required: 'manager_url' },
    { key: 'password', label: 'ESM password', kind: 'line', isSecret: true, required: 'manager_url' },
    AUTHORITY,
    PINS,
  ],
  elastic: [
    { ...ENDPOINT, example: 'https://elastic.example.com:9200', hint: "Elasticsearch's, not Kibana's." },
    word('api_key', 'API key', { isSecret: true, hint: 'Its encoded value.' }),
    word('index', 'Index or data stream', { usual: 'logs-parapet.findings-default' }),
    {
      key: 'alerts_index',
      label: 'Alerts index',
      kind: 'word',
      turnsOnPull: true,
      usual: '.alerts-security.alerts-default',
      hint: 'To pull alerts. Leave it empty to send only.',
    },
    AUTHORITY,
    PINS,
  ],
  chronicle: [
    { ...ENDPOINT, example: 'https://us-chronicle.googleapis.com', hint: "The region's Chronicle API." },
    word('project_id', 'Google Cloud project'),
    word('region', 'Region', { usual: 'us' }),
    word('instance_id', 'Customer ID'),
    {
      key: 'service_account',
      label: 'Service account key',
      kind: 'document',
      isSecret: true,
      required: true,
      hint: 'The whole JSON file.',
    },
    AUTHORITY,
  ],
  email: [{ key: 'recipients', label: 'Recipients', kind: 'emails', required: true, hint: 'Up to 20.' }],
  slack: [
    {
      key: 'webhook_url',
      label: 'Incoming webhook URL',
      kind: 'url',
      isSecret: true,
      required: true,
      example: 'https://hooks.slack.com/services/…',
    },
    AUTHORITY,
  ],
  webhook: [
    { key: 'url', label: 'URL', kind: 'url', required: true, example: 'https://example.com/hooks/parapet' },
    {
      key: 'signing_secret',
      label: 'Signing secret',
      kind: 'word',
      isSecret: true,
      example: 'whsec_…',
      hint: 'Leave it empty to have one made.',
    },
    AUTHORITY,
    PINS,
  ],
  github: [
    word('repository', 'Repository', {
      example: 'owner/name',
      pattern: /^[\w-]+\/(?!\.+$)[\w.-]+$/,
      hint: 'A private one.',
    }),
    word('token', 'Token', { isSecret: true, hint: 'With the right to read and write its issues.' }),
    {
      ...cloud('api_url', 'API URL', 'https://api.github.com'),
      hint: 'For GitHub Enterprise Server: https://HOST/api/v3.',
    },
    AUTHORITY,
  ],
  jira: [
    { ...ENDPOINT, key: 'site_url', label: 'Site URL', example: 'https://example.atlassian.net' },
    word('project_key', 'Project key', { example: 'SEC', pattern: /^[A-Z][A-Z\d_]+$/ }),
    { key: 'issue_type', label: 'Issue type', kind: 'line', required: true, usual: 'Bug' },
    {
      key: 'account',
      label: 'Account',
      kind: 'word',
      hint: "For Jira Cloud, the e-mail address of the token's user. Leave it empty for Data Center.",
    },
    word('token', 'Token', {
      isSecret: true,
      hint: "Cloud's API token, or Data Center's personal access token.",
    }),
    AUTHORITY,
  ],
};

export type ProviderSettings = Readonly<Partial<Record<string, string>>>;

export function isRequired({ required }: ProviderField, settings: ProviderSettings): boolean {
  return typeof required === 'string' ? Boolean(settings[required]?.trim()) : required === true;
}

/** Whether the field decides which server receives the secrets. */
export function isAddressField({ kind }: ProviderField): boolean {
  return ['base', 'url', 'syslog', 'certificate', 'fingerprints'].includes(kind);
}

export function pullsAlerts(provider: ProviderId, settings: ProviderSettings): boolean {
  const switches = PROVIDER_FIELDS[provider].filter(({ turnsOnPull }) => turnsOnPull);
  return provider === 'chronicle' || switches.some(({ key }) => settings[key]);
}
