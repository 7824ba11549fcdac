export const PASSWORD_FIELD = /passw(?:or)?d|passphrase|passcode|(?:^|[\W_])(?:pwd|pass|pw)(?:$|[\W_])/i;
const SECRET_FIELD =
  /token|secret|sess(?:ion|id)|cookie|credential|signature|jwt|[cx]srf|bearer|nonce|(?:api|access|private|subscription).?key|auth(?!or(?!i[sz]))|(?:^|[\W_])(?:key|sid|sig|otp|totp|pin|cvv|cvc)$/i;

/** Whether a header or a field is called as a credential would be. */
export function namesCredential(name: string): boolean {
  return PASSWORD_FIELD.test(name) || SECRET_FIELD.test(name);
}
