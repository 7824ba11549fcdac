import { type Certificate, TLS_VERSIONS, type TlsEndpoint } from '../../../shared/contracts/tls.js';
import { type SslBlock, TLS_VERSION_NAMES } from '../format/template.js';
import { type Lookup, toBytes, type Value } from '../language/values.js';

export type Handshakes = Pick<TlsEndpoint, 'host' | 'port' | 'protocols' | 'certificate'>;

/** What a handshake within the request's bounds gives, by the TLS analysis. Undefined if the server accepts none. */
export function fieldsOfHandshake(
  { host, port, protocols, certificate }: Handshakes,
  { min_version, max_version, cipher_suites }: SslBlock,
): Lookup | undefined {
  const offered = TLS_VERSION_NAMES.slice(
    TLS_VERSION_NAMES.indexOf(min_version),
    TLS_VERSION_NAMES.indexOf(max_version) + 1,
  );
  const [agreed] = offered.toReversed().flatMap((name) => {
    // The analysis also knows SSL 2, which comes before them all.
    const version = TLS_VERSIONS[TLS_VERSION_NAMES.indexOf(name) + 1];
    const cipher = protocols
      .find((protocol) => protocol.version === version)
      ?.ciphers.find((suite) => cipher_suites.length === 0 || cipher_suites.includes(suite));
    return cipher ? [{ tls_version: name, cipher }] : [];
  });
  if (!agreed) return undefined;

  const all = { host, port: String(port), ...agreed, ...(certificate && factsOf(certificate)) };
  // As in nuclei, what is false or empty is no field at all.
  const entries = Object.entries<Value>(all).filter(([, value]) => value !== false && String(value) !== '');
  const hashes = certificate && { fingerprint_hash: { sha256: certificate.sha256 } };
  const json = JSON.stringify({ ...Object.fromEntries(entries), ...hashes });
  const fields = new Map<string, Value>([...entries, ['response', json], ['body', json]]);
  return (name) => {
    const value = fields.get(name);
    return typeof value === 'string' ? toBytes(value) : value;
  };
}

function factsOf(certificate: Certificate): Record<string, Value> {
  const { subject, issuer, names, serial, not_before, not_after } = certificate;
  return {
    ...partsOfName('subject', subject),
    ...partsOfName('issuer', issuer),
    subject_an: names,
    domains: names,
    serial: serial.replace(/..(?!$)/g, '$&:'),
    not_before,
    not_after,
    expired: Date.parse(not_after) < Date.now(),
    self_signed: certificate.self_signed,
    mismatched: !certificate.name_matches,
    untrusted: certificate.chain.length > 0 && !certificate.trusted,
    wildcard_certificate: names.some((name) => name.startsWith('*.')),
  };
}

/** Templates are written against names that begin with their most particular part. */
function partsOfName(role: string, name: string): Record<string, Value> {
  const parts = name.split(/(?<!\\), /);
  const valuesOf = (key: string): string[] =>
    parts.filter((part) => part.startsWith(key)).map((part) => part.slice(key.length).replaceAll('\\,', ','));
  return {
    [`${role}_dn`]: parts.toReversed().join(', '),
    [`${role}_cn`]: valuesOf('CN=')[0] ?? '',
    [`${role}_org`]: valuesOf('O='),
  };
}
