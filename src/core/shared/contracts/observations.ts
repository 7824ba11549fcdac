import * as z from 'zod';
import { WRITE_REASON_CODES } from '../catalogue/writes.js';
import { accessRowSchema } from './access.js';
import { analysisSchema } from './analysis.js';
import { portSchema, timestampSchema } from './common.js';
import { RECON_OBSERVATIONS } from './recon.js';
import { tlsEndpointSchema } from './tls.js';

export const subdomainSchema = z.object({
  name: z.string(),
  /** None for a name that no longer resolves. */
  addresses: z.array(z.string()),
  /** Where its CNAME records lead, in order. */
  aliases: z.array(z.string()).optional(),
  /** The source that first reported the name. */
  source: z.string().optional(),
});
export type Subdomain = z.infer<typeof subdomainSchema>;

/** How the ports of one host answered a sweep. */
export const hostSchema = z.object({
  host: z.string(),
  address: z.string(),
  open: z.int(),
  closed: z.int(),
  filtered: z.int(),
  /** Ports whose state could not be learnt, through a fault on the scanner's side or an early stop. */
  untested: z.int(),
  /** The filtered ports in `-p` syntax, or null when they are too scattered to list. */
  filtered_ports: z.string().nullable(),
  /** The host accepts connections whatever the port, so an accepted one proves nothing. */
  unreliable: z.boolean(),
});
export type Host = z.infer<typeof hostSchema>;

export const openPortSchema = z.object({
  host: z.string(),
  port: portSchema,
  /** Only where it is not TCP, which takes an import. */
  protocol: z.string().optional(),
  /** Recognised from the port's response, never from its number; otherwise `unknown`. */
  service: z.string(),
  product: z.string().nullable(),
  version: z.string().nullable(),
  /** The service speaks TLS from its first byte. */
  tls: z.boolean(),
  banner: z.string().nullable(),
});
export type OpenPort = z.infer<typeof openPortSchema>;

export const technologyCategorySchema = z.enum([
  'server',
  'operating-system',
  'language',
  'framework',
  'cms',
  'application',
  'library',
  'cdn',
  'waf',
  'hosting',
  'other',
]);
export type TechnologyCategory = z.infer<typeof technologyCategorySchema>;

/** A product that runs at a place. */
export const technologySchema = z.object({
  /** An origin, `host:port`, or the name of a file that the user gave. */
  place: z.string(),
  /** As its maker spells it, or a library's package name. */
  name: z.string(),
  version: z.string().nullable(),
  category: technologyCategorySchema,
  /** The URL whose response shows it, if one does. */
  found_on: z.string().nullable(),
  /** The text that shows it, word for word and with the version: a header's line, or a piece of the body. */
  proof: z.string(),
});
export type DetectedTechnology = z.infer<typeof technologySchema>;

export const parameterSchema = z.object({
  name: z.string(),
  in: z.enum(['query', 'body']),
  /** The kind of form control, for a parameter that came from one. */
  type: z.string().nullable(),
});
export type Parameter = z.infer<typeof parameterSchema>;

export const crawledUrlSchema = z.object({
  url: z.string(),
  method: z.string(),
  /** Null when no response was read, as for a form that was not submitted. */
  status: z.int().nullable(),
  content_type: z.string().nullable(),
  parameters: z.array(parameterSchema),
  found_on: z.string().nullable(),
  /** For a start page and one that takes input: short hashes, by which a later scan recognises the page. */
  sketch: z.string().optional(),
});
export type CrawledUrl = z.infer<typeof crawledUrlSchema>;

export const formSchema = z.object({
  action: z.string(),
  method: z.string(),
  enctype: z.string(),
  parameters: z.array(parameterSchema),
  found_on: z.string(),
});
export type Form = z.infer<typeof formSchema>;

/** Something that the scan found and did not contact. */
export const refusalSchema = z.object({
  place: z.string(),
  reason: z.string(),
  found_on: z.string().nullable(),
  /** The flag that would have allowed it, where one would. */
  allow_with: z.string().nullable(),
});
export type Refusal = z.infer<typeof refusalSchema>;

/** An origin that joined the scope because the target's first redirect led there. */
export const admittedOriginSchema = z.object({ origin: z.string(), redirected_from: z.string() });

/** A write that the scan found and did not send, so that nothing behind it was tested. */
export const withheldSchema = z.object({
  /** The same in every scan of the site. It names the request when it is allowed. */
  id: z.string(),
  method: z.string(),
  url: z.string(),
  reason: z.string(),
  code: z.enum(WRITE_REASON_CODES),
  /** The names in its body, with the value of any that chooses the action. They tell the forms of one URL apart. */
  fields: z.array(z.string()),
  found_on: z.string().nullable(),
  /** The flag that would allow it. Null for what is never sent. */
  allow_with: z.string().nullable(),
});
export type Withheld = z.infer<typeof withheldSchema>;

/** A write that was sent. Scans of data format 11 kept only the method, the URL and the marker. */
export const leftoverSchema = z.object({
  method: z.string(),
  url: z.string(),
  /** Given if a probe changed the URL: what it was before. */
  original_url: z.string().optional(),
  /** What the made-up values start with. Others are the form's own values with a probe added. */
  marker: z.string(),
  /** Tells two writes of one moment apart. */
  id: z.string().default(''),
  at: timestampSchema.nullable().default(null),
  /** Null when no response came. */
  status: z.int().nullable().default(null),
  /** What its body held, the probed field first. */
  values: z.array(z.object({ name: z.string(), value: z.string() })).default([]),
  /** The write restored a form's original values after the probes. */
  restores: z.boolean().default(false),
});
export type SentWrite = z.infer<typeof leftoverSchema>;

/** A storage bucket that a target refers to. */
export const bucketSchema = z.object({
  provider: z.string(),
  name: z.string(),
  url: z.string(),
  /** `unlisted` does not say that its objects are private. */
  access: z.enum(['listable', 'unlisted', 'missing', 'not_tested']),
  found_on: z.string(),
});
export type Bucket = z.infer<typeof bucketSchema>;

/** A set of data that versions were matched against. */
export const advisorySourceSchema = z.object({ name: z.string(), updated_at: timestampSchema });
export type AdvisorySource = z.infer<typeof advisorySourceSchema>;

export const observationSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('subdomain'), data: subdomainSchema }),
  ...RECON_OBSERVATIONS,
  z.object({ kind: z.literal('host'), data: hostSchema }),
  z.object({ kind: z.literal('port'), data: openPortSchema }),
  z.object({ kind: z.literal('tls'), data: tlsEndpointSchema }),
  z.object({ kind: z.literal('technology'), data: technologySchema }),
  z.object({ kind: z.literal('advisories'), data: advisorySourceSchema }),
  z.object({ kind: z.literal('url'), data: crawledUrlSchema }),
  z.object({ kind: z.literal('form'), data: formSchema }),
  z.object({ kind: z.literal('access'), data: accessRowSchema }),
  z.object({ kind: z.literal('refusal'), data: refusalSchema }),
  z.object({ kind: z.literal('bucket'), data: bucketSchema }),
  z.object({ kind: z.literal('withheld'), data: withheldSchema }),
  z.object({ kind: z.literal('leftover'), data: leftoverSchema }),
  z.object({ kind: z.literal('origin'), data: admittedOriginSchema }),
  z.object({ kind: z.literal('analysis'), data: analysisSchema }),
]);
export type Observation = z.infer<typeof observationSchema>;
export type ObservationKind = Observation['kind'];
export type ObservationData<Kind extends ObservationKind> = Extract<Observation, { kind: Kind }>['data'];
