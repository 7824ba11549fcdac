import { createPublicKey, randomBytes } from 'node:crypto';
import { type DnsAnswer, isConclusive } from '../../../../platform/net/dns-query/answer.js';
import type { DnsClient } from '../../../../platform/net/dns-query/client.js';
import { tagsOf } from './tags.js';

/** The defaults of mail servers and of the large providers. */
const SELECTORS =
  `default dkim dkim1 mail email smtp mx key1 key2 k1 k2 k3 s1 s2 s1024 s2048 sig1 selector selector1
  selector2 google zoho protonmail fm1 fm2 fm3 mandrill mailjet pm cm zendesk1 zendesk2`.split(/\s+/);
const ED25519_BITS = 256;

export interface DkimKey {
  selector: string;
  algorithm: string;
  bits: number;
  answer: DnsAnswer;
}

export interface Dkim {
  keys: DkimKey[];
  /** The selectors whose lookup failed. */
  unsettled: string[];
}

export async function readDkim(domain: string, dns: DnsClient): Promise<Dkim> {
  const ask = (selector: string): Promise<DnsAnswer> => dns.query(`${selector}._domainkey.${domain}`, 'TXT');
  const ofAny = (await ask(randomBytes(8).toString('hex'))).records.map(({ value }) => value);
  const asked = await Promise.all(
    SELECTORS.map(async (selector) => ({ selector, answer: await ask(selector) })),
  );
  const keys = asked.flatMap(({ selector, answer }) =>
    answer.records
      .flatMap(({ value }) => (ofAny.includes(value) ? [] : (keyIn(value) ?? [])))
      .map((key) => ({ selector, answer, ...key })),
  );
  return {
    keys,
    unsettled: asked.flatMap(({ selector, answer }) => (isConclusive(answer) ? [] : [selector])),
  };
}

/** An empty key has been revoked. */
function keyIn(record: string): Pick<DkimKey, 'algorithm' | 'bits'> | undefined {
  const tags = tagsOf(record);
  const key = Buffer.from(tags.get('p') ?? '', 'base64');
  if (key.length === 0) return undefined;
  if (tags.get('k') === 'ed25519') return { algorithm: 'ed25519', bits: ED25519_BITS };
  const bits = rsaBitsOf(key, 'spki') ?? rsaBitsOf(key, 'pkcs1');
  return bits === undefined ? undefined : { algorithm: 'rsa', bits };
}

function rsaBitsOf(key: Buffer, type: 'spki' | 'pkcs1'): number | undefined {
  try {
    return createPublicKey({ key, format: 'der', type }).asymmetricKeyDetails?.modulusLength;
  } catch {
    return undefined;
  }
}
