import { X509Certificate } from 'node:crypto';
import * as z from 'zod';
import { fingerprintsIn } from '../../platform/external/connect.js';
import type { DestinationRow } from '../../platform/store/outbox-tables.js';
import type { Vault } from '../../platform/store/vault.js';
import {
  isAddressField,
  isRequired,
  PROVIDER_FIELDS,
  type ProviderField,
  type ProviderSettings,
} from '../../shared/catalogue/provider-fields.js';
import { FILL_REQUIRED_FIELDS, PROVIDER_NAMES, type ProviderId } from '../../shared/catalogue/providers.js';
import { parseJson } from '../../shared/readers/parse-json.js';
import { REDACTED } from '../../shared/redaction/redact.js';
import { shownUrl } from '../../shared/redaction/shown-url.js';
import { ParapetError } from '../../shared/support/errors.js';
import { truncate } from '../../shared/support/text.js';
import { parseSyslogAddress } from './providers/syslog.js';

const MAX_RECIPIENTS = 20;
const MAX_LENGTH = { line: 2000, document: 20_000 };

const PROBLEMS: Record<ProviderField['kind'], (value: string) => string | false> = {
  base: (value) => webProblem(value) || (/[?#]/.test(value) && 'must end before any ? or #'),
  url: (value) => webProblem(value) || (value.includes(REDACTED) && 'lacks its token: enter the whole of it'),
  syslog: (value) => !parseSyslogAddress(value) && 'must look like tcp://host:514, with tcp, udp or tls',
  word: (value) => !/^[\x21-\x7e]+$/.test(value) && 'must not hold spaces or letters beyond ASCII',
  line: (value) => /\p{Cc}/u.test(value) && 'must be one line',
  document: (value) => parseJson(value) === undefined && 'is not JSON',
  certificate: (value) => !isCertificate(value) && 'is not a certificate in PEM',
  fingerprints: (value) =>
    !fingerprintsIn(value)?.length && 'must hold SHA-256 fingerprints, of 64 hex digits each',
  emails(value) {
    const addresses = recipientsIn(value);
    const wrong = addresses.find((address) => !z.email().safeParse(address).success);
    if (wrong !== undefined) return `holds "${truncate(wrong, 60)}", which is no e-mail address`;
    if (addresses.length === 0) return 'holds no e-mail address';
    return addresses.length > MAX_RECIPIENTS && `may hold at most ${MAX_RECIPIENTS} addresses`;
  },
};

export function recipientsIn(text: string): string[] {
  return [
    ...new Set(
      text
        .toLowerCase()
        .split(/[\s,;]+/)
        .filter(Boolean),
    ),
  ];
}

/**
 * Validates a provider's settings. An omitted one keeps its value or takes the default, and an empty one is cleared. A
 * stored secret is never sent to a new address.
 */
export function checkSettings(
  provider: ProviderId,
  given: ProviderSettings,
  before?: ProviderSettings,
): ProviderSettings {
  const fields = PROVIDER_FIELDS[provider];
  const unknown = Object.keys(given).find((name) => !fields.some(({ key }) => key === name));
  if (unknown !== undefined) {
    const known = fields.map(({ key }) => key).join(', ');
    throw new ParapetError(
      `${PROVIDER_NAMES[provider]} has no setting "${truncate(unknown, 60)}". It has ${known}.`,
    );
  }

  const settings: Record<string, string> = {};
  const entered = { ...given };
  for (const { key, kind, usual } of fields) {
    // A URL that is submitted unchanged from its redacted form keeps its token.
    const stored = before?.[key];
    if (kind === 'url' && stored && given[key]?.trim() === shownUrl(stored)) delete entered[key];
    const value = entered[key]?.trim() ?? (before ? stored : usual);
    if (value) settings[key] = value;
  }
  const hasMoved = fields.some(
    (field) => isAddressField(field) && settings[field.key] && settings[field.key] !== before?.[field.key],
  );
  for (const field of fields) {
    const value = settings[field.key];
    if (value === undefined) {
      if (isRequired(field, settings)) throw new ParapetError(`${FILL_REQUIRED_FIELDS}: ${field.label}`);
      continue;
    }
    // A signing secret is never sent, so it may stay.
    const isSent = (field.isSecret && field.key !== 'signing_secret') || hasToken(field, value);
    if (hasMoved && isSent && entered[field.key] === undefined)
      throw new ParapetError(`An address has changed, so enter "${field.label}" again.`);
    const maxLength = ['document', 'certificate'].includes(field.kind)
      ? MAX_LENGTH.document
      : MAX_LENGTH.line;
    const problem =
      value.length > maxLength ? `is longer than ${maxLength} characters` : PROBLEMS[field.kind](value);
    if (problem) throw new ParapetError(`${field.label} ${problem}.`);
    if (field.pattern?.test(value) === false)
      throw new ParapetError(`${field.label} must look like ${field.example}.`);
  }
  return settings;
}

export function storedSettings(
  vault: Vault,
  provider: ProviderId,
  all: ProviderSettings,
): Pick<DestinationRow, 'settings' | 'secrets' | 'secret_keys' | 'sealed_urls'> {
  const isSecret = (name: string): boolean =>
    PROVIDER_FIELDS[provider].some(({ key, isSecret }) => key === name && isSecret);
  const secrets = Object.fromEntries(Object.entries(all).filter(([key]) => isSecret(key)));
  const urls = PROVIDER_FIELDS[provider].flatMap((field): [string, string][] => {
    const value = all[field.key];
    return value && !field.isSecret && hasToken(field, value) ? [[field.key, value]] : [];
  });
  const shown = [
    ...Object.entries(all).filter(([key]) => !isSecret(key)),
    ...urls.map(([key, url]) => [key, shownUrl(url)]),
  ];
  return {
    settings: JSON.stringify(Object.fromEntries(shown)),
    sealed_urls: urls.length > 0 ? vault.seal(JSON.stringify(Object.fromEntries(urls))) : null,
    secrets: vault.seal(JSON.stringify(secrets)),
    secret_keys: JSON.stringify(Object.keys(secrets)),
  };
}

export function openedSettings(
  vault: Vault,
  { settings, secrets, sealed_urls }: DestinationRow,
): ProviderSettings {
  return {
    ...JSON.parse(settings),
    ...JSON.parse(vault.open(secrets)),
    ...JSON.parse(vault.open(sealed_urls ?? '{}')),
  };
}

function hasToken({ kind }: ProviderField, value: string): boolean {
  return kind === 'url' && URL.canParse(value) && shownUrl(value) !== value;
}

function webProblem(value: string): string | false {
  if (!/^https?:\/\//i.test(value) || !URL.canParse(value))
    return 'must be a URL that starts with https:// or http://';
  const { username, password } = new URL(value);
  return Boolean(username || password) && 'must not hold a user name or password';
}

function isCertificate(value: string): boolean {
  try {
    return new X509Certificate(value).raw.length > 0;
  } catch {
    return false;
  }
}
