/** Why a request counts as a write, by reason code. The gate decides; docs/guides/reads-and-writes.md has the rules. */
export const WRITE_REASONS = {
  'sign-out': 'It looks as if it signs the user out',
  credentials: 'It looks as if it sets or changes credentials',
  payment: 'It looks as if it pays or moves money',
  deletion: 'It looks as if it deletes or undoes something',
  method: 'Its method changes data',
  post: 'Nothing shows that this POST only reads',
  mutation: 'It is a GraphQL mutation',
  form: 'It is a form, and forms are turned off',
  token: 'It carries a CSRF token',
  'scripted-method': 'A script sends it with another method than GET',
  confirmation: 'The page asks for confirmation first',
  verb: "A verb follows a record's id",
  'action-parameter': 'It names an action that is not known to only show',
  'action-word': 'Its address or label names a change',
  control: 'It is a button, a switch or an icon, and may act on a record or a setting',
  'socket-message': 'It is a message over a WebSocket, and nothing shows that it only reads',
  template: 'Its template tests a flaw that changes data',
} as const;
export type WriteReason = keyof typeof WRITE_REASONS;
export const WRITE_REASON_CODES = Object.keys(WRITE_REASONS) as [WriteReason, ...WriteReason[]];

/** No option allows these. */
export const NEVER_SENT: readonly WriteReason[] = ['sign-out', 'credentials', 'payment', 'deletion'];
