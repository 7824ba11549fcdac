/** The callback listeners that are alive, and the calls that they took for scans in other processes. */
export const callbacks: readonly string[] = [
  `create table callback_listeners (
    address text primary key,
    is_server integer not null,
    expires_at text not null
  )`,
  `create table callback_calls (
    token text not null,
    protocol text not null,
    at text not null,
    call text not null,
    primary key (token, protocol)
  )`,
];
