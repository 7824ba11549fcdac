import ipaddr from 'ipaddr.js';
import * as z from 'zod';
import { ExternalError } from '../../../platform/external/errors.js';
import type { SourceClient } from '../../../platform/external/sources.js';
import { isAddress } from '../../../platform/net/address.js';
import { DAY_MS } from '../../../shared/catalogue/units.js';
import type { Registration } from '../../../shared/contracts/recon.js';
import { truncate } from '../../../shared/support/text.js';
import { timestampOf } from './text-fields.js';

const BOOTSTRAP_KEPT_MS = DAY_MS;
const MAX_ITEMS = 30;

const bootstrapSchema = z.object({ services: z.array(z.tuple([z.array(z.string()), z.array(z.string())])) });
type Bootstrap = z.infer<typeof bootstrapSchema>;

/** Registries may omit or malform any field, so an invalid field is ignored. */
const text = z
  .string()
  .transform((value) => truncate(value, 300))
  .optional()
  .catch(undefined);
const listOf = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z
    .array(z.unknown())
    .catch([])
    .transform((all) => all.slice(0, MAX_ITEMS).flatMap((one) => item.safeParse(one).data ?? []));

const partySchema = z.object({ roles: listOf(z.string()), vcardArray: z.unknown().optional() });
type Party = z.infer<typeof partySchema>;

const responseSchema = z
  .object({
    objectClassName: text,
    ldhName: text,
    name: text,
    startAddress: text,
    endAddress: text,
    status: listOf(z.string().max(100)),
    events: listOf(z.object({ eventAction: z.string(), eventDate: z.string() })),
    nameservers: listOf(z.object({ ldhName: z.string().max(254) })),
    entities: listOf(partySchema.extend({ entities: listOf(partySchema) })),
  })
  .refine((response) => response.objectClassName ?? response.ldhName ?? response.startAddress);

const bootstraps = new Map<string, { bootstrap: Bootstrap; fetchedAt: number }>();

/** Asks the registry that IANA names for a domain or an address. */
export async function lookUpRegistration(
  subject: string,
  iana: SourceClient,
  signal: AbortSignal,
): Promise<Registration | { skipped: string }> {
  const file = isAddress(subject) ? `${ipaddr.parse(subject).kind()}.json` : 'dns.json';
  const baseUrl = serverFor(subject, await bootstrapOf(file, iana, signal));
  if (baseUrl === undefined) return { skipped: 'Its registry has no RDAP server' };

  const registry = iana.referral({ name: "The registry's RDAP server", baseUrl });
  const path = `${isAddress(subject) ? 'ip' : 'domain'}/${subject}`;
  try {
    const response = await registry.send({ path, headers: { accept: 'application/rdap+json' }, signal });
    return registrationOf(
      subject,
      response.url.href,
      registry.parse(responseSchema, response.body.toString()),
    );
  } catch (error) {
    if (error instanceof ExternalError && error.status === 404)
      return { skipped: 'Its registry has no entry for it' };
    throw error;
  }
}

async function bootstrapOf(file: string, iana: SourceClient, signal: AbortSignal): Promise<Bootstrap> {
  const key = `${iana.baseUrl}/${file}`;
  const kept = bootstraps.get(key);
  if (kept && Date.now() - kept.fetchedAt < BOOTSTRAP_KEPT_MS) return kept.bootstrap;
  const bootstrap = iana.parse(bootstrapSchema, (await iana.send({ path: file, signal })).body.toString());
  bootstraps.set(key, { bootstrap, fetchedAt: Date.now() });
  return bootstrap;
}

/** The longest match wins, and of its servers one with HTTPS. */
export function serverFor(subject: string, { services }: Bootstrap): string | undefined {
  const [best] = services
    .flatMap(([entries, urls]) => entries.map((entry) => ({ urls, length: lengthOfMatch(subject, entry) })))
    .filter(({ length }) => length > 0)
    .sort((a, b) => b.length - a.length);
  const urls = best?.urls.filter((url) => /^https?:/.test(url) && URL.canParse(url)) ?? [];
  return urls.find((url) => url.startsWith('https:')) ?? urls[0];
}

function lengthOfMatch(subject: string, entry: string): number {
  if (!isAddress(subject)) return subject.endsWith(`.${entry.toLowerCase()}`) ? entry.length : 0;
  if (!ipaddr.isValidCIDR(entry)) return 0;
  const [address, [network, bits]] = [ipaddr.parse(subject), ipaddr.parseCIDR(entry)];
  return address.kind() === network.kind() && address.match(network, bits) ? bits : 0;
}

function registrationOf(
  subject: string,
  source: string,
  response: z.infer<typeof responseSchema>,
): Registration {
  const parties = response.entities.flatMap((entity) => [entity, ...entity.entities]);
  const of = (role: string, property: string): string | null =>
    propertyOf(
      parties.find(({ roles }) => roles.includes(role)),
      property,
    );
  const timeOf = (action: string): string | null =>
    timestampOf(response.events.find(({ eventAction }) => eventAction === action)?.eventDate);
  const { name = '', startAddress, endAddress } = response;
  return {
    subject,
    network: startAddress ? `${name} ${startAddress}-${endAddress}`.trim() : null,
    registrar: of('registrar', 'fn'),
    holder: of('registrant', 'org') ?? of('registrant', 'fn'),
    abuse_contact: of('abuse', 'email'),
    registered_at: timeOf('registration'),
    expires_at: timeOf('expiration'),
    status: response.status.map((status) => status.toLowerCase()),
    name_servers: response.nameservers.map(({ ldhName }) => ldhName.toLowerCase().replace(/\.$/, '')),
    source,
  };
}

/** A jCard is `["vcard", [[name, parameters, type, value], …]]`. */
function propertyOf(party: Party | undefined, name: string): string | null {
  const card = z.tuple([z.unknown(), z.array(z.array(z.unknown()))]).safeParse(party?.vcardArray).data;
  return text.parse(card?.[1].find(([property]) => property === name)?.[3]) || null;
}
