import type { Topic } from '../../../shared/contracts/changes.js';
import type { Tables } from '../schema.js';

/** The audiences that are not the id of a project, a team or a user. */
export const EVERYONE = 'everyone';
export const ADMINS = 'admins';

export interface Announcement {
  topic: Topic;
  /** SQL that gives a written row's audience, or null for none. `@` stands for the row. */
  audience: string;
  /** An update that sets only these columns is not announced. */
  ignores?: readonly string[];
}

/**
 * What a write to a table announces. A bare topic announces nothing: the table is only written together with another
 * of that topic. Null is for a table that no open screen shows.
 */
type Rule = readonly Announcement[] | Topic | null;

const to = (topic: Topic, audience: string, ...ignores: string[]): Announcement => ({
  topic,
  audience,
  ignores,
});

const PROJECT = '@.project_id';
const USER = '@.user_id';
const ALL = `'${EVERYONE}'`;
const ADMIN = `'${ADMINS}'`;

const projectOf = (table: string, column: string): string =>
  `(select project_id from ${table} where ${table}.id = @.${column})`;

export const TABLE_TOPICS: Record<keyof Tables, Rule> = {
  projects: [to('projects', '@.id'), to('account', '@.owner_id'), to('team', '@.team_id')],
  project_members: [to('projects', PROJECT), to('account', USER)],
  authorizations: [to('projects', PROJECT)],

  scans: [
    to('scans', PROJECT, 'heartbeat_at', 'runner', 'progress', 'last_event'),
    to('progress', PROJECT, 'heartbeat_at', 'runner'),
  ],
  scan_plans: 'scans',
  scan_steps: 'scans',
  scan_tasks: 'scans',
  units: 'scans',
  notes: 'scans',
  contacts: 'scans',
  observations: 'scans',
  coverage: 'scans',
  events: 'scans',
  seen_hosts: 'scans',
  import_files: 'scans',
  import_subjects: 'scans',

  findings: [to('findings', PROJECT, 'topics')],
  finding_history: [to('findings', projectOf('findings', 'finding_id'))],
  attachments: [to('findings', projectOf('findings', 'finding_id'))],
  tickets: [to('findings', PROJECT, 'tried_at')],
  sightings: [to('findings', projectOf('findings', 'finding_id'))],
  finding_tallies: 'findings',
  sighting_sources: 'findings',
  sighting_places: 'findings',
  absences: 'scans',

  assets: [to('assets', PROJECT, 'last_seen_at')],
  asset_tags: [to('assets', PROJECT)],
  asset_identities: 'assets',
  asset_sites: 'assets',
  asset_scans: 'assets',
  asset_history: 'assets',
  asset_tallies: 'assets',
  // A read of the assets works the queue off.
  asset_queue: 'findings',

  monitors: [to('monitoring', PROJECT)],
  connectors: [to('monitoring', PROJECT)],
  samples: 'monitoring',
  warnings: [to('warnings', PROJECT)],
  port_baselines: 'scans',
  served_certificates: 'scans',

  scan_profiles: [to('schedules', PROJECT)],
  profile_credentials: [to('schedules', projectOf('scan_profiles', 'profile_id'))],
  schedules: [to('schedules', PROJECT)],

  destinations: [to('integrations', PROJECT)],
  outbox: [to('integrations', PROJECT)],
  siem_events: [to('integrations', PROJECT)],

  compliance_settings: [to('compliance', PROJECT, 'alerted')],
  compliance_records: [to('compliance', PROJECT)],
  compliance_files: [to('compliance', PROJECT)],
  compliance_notices: [to('compliance', PROJECT)],
  compliance_snapshots: [to('compliance', PROJECT)],
  snapshot_files: [to('compliance', PROJECT)],
  reports: [to('reports', PROJECT)],
  report_drafts: [to('reports', PROJECT)],

  users: [
    to('account', '@.id', 'last_sign_in_at'),
    to('team', '(select team_id from team_members where user_id = @.id)', 'last_sign_in_at'),
    to('admin', ADMIN),
  ],
  sessions: [to('account', USER, 'last_used_at'), to('admin', ADMIN, 'last_used_at')],
  api_tokens: [to('account', USER), to('admin', ADMIN, 'last_used_at')],
  factors: [to('account', USER), to('admin', ADMIN, 'last_step')],
  recovery_codes: [to('account', USER), to('admin', ADMIN)],
  sso_identities: [to('account', USER), to('admin', ADMIN)],
  // The monthly targets. The hourly counts move with every write, so their screens follow the time.
  counters: [to('account', "case when @.key like 'targets by %' then substr(@.key, 12) end")],

  teams: [to('team', '@.id')],
  team_members: [to('team', '@.team_id', 'last_active_at'), to('account', USER, 'last_active_at')],
  team_invitations: [to('team', '@.team_id')],
  sso_providers: [to('site', `coalesce(@.team_id, ${ALL})`)],

  settings: [to('site', ALL)],
  feeds: [to('feeds', ALL)],
  feed_entries: 'feeds',
  nvd_advisories: 'feeds',
  duties: [
    to('feeds', `case when @.kind = 'feeds' then ${ALL} end`, 'lease_until'),
    to('integrations', projectOf('destinations', 'subject'), 'lease_until'),
  ],

  audit_log: [to('admin', ADMIN)],
  workers: [to('admin', ADMIN, 'last_seen_at')],

  migrations: null,
  changes: null,
  links: null,
  spent_tokens: null,
  sso_attempts: null,
  uploads: null,
  callback_listeners: null,
  callback_calls: null,
  scan_jobs: null,
  scan_splits: null,
  scan_parts: null,
  handovers: null,
  rate_shares: null,
  traffic: null,
  traffic_tallies: null,
};
