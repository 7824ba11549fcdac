import type { HttpResponse } from '../../../../platform/net/http-message.js';
import type { Redactor } from '../../../../shared/redaction/redact.js';

/** An MTA-STS policy as it was served, and the mail servers that it should name. */
export interface StsPolicy {
  domain: string;
  servers: readonly string[];
  /** The response, or why the host that the record promises gave none. */
  response: HttpResponse | string;
  fields: ReadonlyMap<string, string[]>;
  redactor: Redactor;
}

export function policyUrlOf(domain: string): URL {
  return new URL(`https://mta-sts.${domain}/.well-known/mta-sts.txt`);
}

/** Why senders cannot use it, by RFC 8461. */
export function faultIn({ response, fields, servers }: StsPolicy): string | undefined {
  if (typeof response === 'string') return response;
  if (response.status !== 200) return `The policy's address answers ${response.status}`;
  if (fields.get('version')?.[0] !== 'STSv1') return 'The policy lacks "version: STSv1"';
  const mode = fields.get('mode')?.[0] ?? '';
  if (!['enforce', 'testing', 'none'].includes(mode)) return 'The mode is not enforce, testing or none';
  if (!/^\d{1,10}$/.test(fields.get('max_age')?.[0] ?? '')) return 'The policy lacks a max_age in seconds';

  const patterns = (fields.get('mx') ?? []).map((pattern) => pattern.toLowerCase().replace(/\.$/, ''));
  const unlisted = servers.find(
    (host) => !patterns.includes(host) && !patterns.includes(host.replace(/^[^.]+/, '*')),
  );
  return unlisted && mode !== 'none' ? `The policy does not list the mail server ${unlisted}` : undefined;
}
