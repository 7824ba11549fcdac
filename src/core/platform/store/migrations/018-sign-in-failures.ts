/** Why a scan failed, as a code, and a picture of the page at which its sign-in did. */
export const signInFailures: readonly string[] = [
  'alter table scans add column reason_code text',
  'alter table scan_plans add column screenshot text',
  "update scans set reason_code = 'sign-in-failed' where reason like 'The sign-in failed%'",
];
