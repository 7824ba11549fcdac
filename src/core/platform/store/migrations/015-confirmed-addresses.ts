const SINCE_CREATION = 'subject = users.email and at >= users.created_at';

/** Whether an account is known to be its address's. For older accounts, the audit log and the role tell. */
export const confirmedAddresses: readonly string[] = [
  'alter table users add column is_confirmed integer not null default 0',
  `update users set is_confirmed = 1 where id = 'owner' or role <> 'user' or id in (
    select users.id from users join audit_log on ${SINCE_CREATION}
    where (action = 'user.create' and detail <> 'signed up')
      or (action = 'session.sign_in' and detail in ('confirmation link', 'recovery link'))
  )`,
];
