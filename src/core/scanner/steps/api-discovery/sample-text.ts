export const SAMPLE_WORD = 'test';
export const SAMPLE_PASSWORD = 'Parapet-sample-1';

const UUID = '00000000-0000-4000-8000-000000000001';
const EMAIL = 'test@parapet.invalid';
const LINK = 'https://parapet.invalid/';
const MOMENT = '2024-01-15T12:00:00Z';

const BY_FORMAT = new Map([
  ['date', '2024-01-15'],
  ['datetime', MOMENT],
  ['time', '12:00:00Z'],
  ['duration', 'P1D'],
  ['email', EMAIL],
  ['emailaddress', EMAIL],
  ['uuid', UUID],
  ['guid', UUID],
  ['uri', LINK],
  ['url', LINK],
  ['urireference', '/test'],
  ['hostname', 'parapet.invalid'],
  ['ipv4', '192.0.2.1'],
  ['ipv6', '2001:db8::1'],
  ['byte', 'dGVzdA=='],
  ['password', SAMPLE_PASSWORD],
  ['int32', '1'],
  ['int64', '1'],
]);

const BY_NAME: readonly [RegExp, string][] = [
  [/e-?mail$/i, EMAIL],
  [/[ug]uid$/i, UUID],
  [/(?:^|[_-])id$|[a-z]I[dD]$|^ID$/, '1'],
  [/ur[li]$/i, LINK],
  [/(?:^|[_-])date$|[a-z]Date$/, '2024-01-15'],
];

/** A text that a field of this format, or failing that of this name, is likely to accept. */
export function sampleText(name: string, format = ''): string {
  const known = BY_FORMAT.get(format.toLowerCase().replaceAll('-', ''));
  return known ?? BY_NAME.find(([pattern]) => pattern.test(name))?.[1] ?? SAMPLE_WORD;
}
