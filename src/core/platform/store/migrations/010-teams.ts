/** Teams with their projects and invitations, and single sign-on. */
export const teams: readonly string[] = [
  `create table teams (
    id text primary key,
    name text not null,
    owner_id text not null unique references users on delete cascade,
    created_at text not null
  )`,
  `create table team_members (
    user_id text primary key references users on delete cascade,
    team_id text not null references teams on delete cascade,
    role text not null,
    joined_at text not null,
    last_active_at text not null
  )`,
  'create index team_members_by_team on team_members (team_id, joined_at)',
  `create table team_invitations (
    id text primary key,
    team_id text not null references teams on delete cascade,
    hash text not null unique,
    email text,
    role text not null,
    is_mailed integer not null,
    has_signed_up integer not null,
    invited_by text not null references users on delete cascade,
    expires_at text not null
  )`,
  'create index team_invitations_by_team on team_invitations (team_id)',
  'alter table projects add column team_id text references teams on delete set null',
  'create index projects_by_team on projects (team_id)',

  `create table sso_providers (
    id text primary key,
    team_id text unique references teams on delete cascade,
    label text not null,
    issuer text not null,
    client_id text not null,
    client_secret text not null,
    creates_accounts integer not null,
    domains text not null,
    saved_by text references users on delete set null
  )`,
  `create table sso_identities (
    provider_id text not null references sso_providers on delete cascade,
    issuer text not null,
    subject text not null,
    user_id text not null references users on delete cascade,
    email text,
    linked_at text not null,
    primary key (provider_id, issuer, subject),
    unique (user_id, provider_id)
  )`,
  `create table sso_attempts (
    hash text primary key,
    provider_id text not null references sso_providers on delete cascade,
    stage text not null,
    user_id text references users on delete cascade,
    checks text not null,
    expires_at text not null
  )`,
];
