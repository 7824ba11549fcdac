/** Where a URL holds a secret, its column has it redacted, and these have it whole. */
export const secrets: readonly string[] = [
  'alter table schedules add column sealed_targets text',
  'alter table assets add column sealed_target text',
  'alter table destinations add column sealed_urls text',
  // Their cookies held the bare tokens, which every port of the host has been sent.
  "delete from sessions where user_agent like 'Mozilla/%'",
];
