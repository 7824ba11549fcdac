import * as z from 'zod';
import { LIMITS } from '../catalogue/limits.js';
import { SCAN_TYPE_IDS } from '../catalogue/presets.js';
import { type InputFile, inputFileSchema } from './input-file.js';
import { identitySchema, loginSchema, MAX_IDENTITIES } from './sign-in.js';

const perSecond = z.number().min(0.01).max(1_000_000);

export { type InputFile, inputFileSchema };

/** OpenAPI, Swagger, Postman or HAR: a file, or a URL in scope to fetch it from. */
export const apiDescriptionSchema = z.union([inputFileSchema, z.strictObject({ url: z.string() })]);
export type ApiDescription = z.infer<typeof apiDescriptionSchema>;

/** Both in PEM. */
export const clientCertificateSchema = z.strictObject({ cert: z.string(), key: z.string() });

/** The options of a scan that are bounds or pacing, and reach the engine as they are. */
export const scanTuningSchema = z.strictObject({
  /** Requests a second to each host. */
  rate: perSecond.optional(),
  /** Bare port connects a second to each host. */
  connect_rate: perSecond.optional(),
  /** Requests a second to all hosts together. */
  global_rate: perSecond.optional(),
  /** Requests in flight to one host. */
  concurrency: z.int().min(1).max(1000).optional(),
  /** Seconds for the whole scan. */
  max_time: z.number().positive().max(2_000_000).optional(),
  /** Seconds to wait for one response. */
  timeout: z.number().min(0.1).max(600).optional(),
  /** Links to follow from the start page. */
  depth: z.int().min(0).optional(),
  /** URLs to request from each origin. */
  max_pages: z.int().positive().optional(),
  /** False submits no form. */
  forms: z.boolean().optional(),
  /** Seconds to wait for the targets to answer before scanning them. */
  wait: z.number().min(0).max(86_400).optional(),
  /** `IP` or `IP:PORT` of the DNS server to use instead of the system's. */
  resolver: z.string().optional(),
});

export const scanRequestSchema = scanTuningSchema.extend({
  targets: z.array(z.string()),
  project: z.string().optional(),
  steps: z.array(z.string()).optional(),
  type: z.enum(SCAN_TYPE_IDS).optional(),
  preset: z.string().optional(),
  /** The ids of checks that are not run. */
  skip_checks: z.array(z.string().trim().max(200)).max(1000).optional(),
  /** In nmap's `-p` syntax. */
  ports: z.string().optional(),
  scope: z.array(z.string()).optional(),
  exclude: z.array(z.string()).optional(),
  /** Each as `Name: value`. Sent to the targets alone. */
  headers: z.array(z.string()).optional(),
  /** A password to sign in with. */
  login: loginSchema.optional(),
  /** A session that Playwright saved. */
  storage_state: inputFileSchema.optional(),
  /** In place of `login`. The first crawls and probes; the others test access control. */
  identities: z.array(identitySchema).max(MAX_IDENTITIES).optional(),
  /** The caller's own, for `github_recon`. It goes to GitHub alone. */
  github_token: z
    .string()
    .trim()
    .regex(/^[\x21-\x7e]{8,500}$/, 'must be a whole token, without spaces')
    .optional(),
  /** An HTTP proxy, for the web steps. */
  proxy: z.string().optional(),
  client_certificate: clientCertificateSchema.optional(),
  /** `HOST:PORT` at which targets reach the callback listener. On a server, for admins. */
  callback: z.string().max(300).optional(),
  /** `NAME` or `NAME:PORT` of a DNS zone that is delegated to that listener. */
  callback_zone: z.string().max(300).optional(),
  /** Further roots for the TLS analysis to trust, in PEM. */
  ca: z.string().optional(),
  /** False renders no page, even where Chromium is installed. */
  browser: z.boolean().optional(),
  /** False keeps the admin's language model out of the `ai` step. */
  narrative: z.boolean().optional(),
  /** Paths whose POSTs and action links may be sent. `*` stands for anything. */
  submit: z.array(z.string().max(LIMITS.urlLength)).max(LIMITS.submitPatterns).optional(),
  /** Allows POSTs and action links everywhere, and PUT, PATCH and DELETE. */
  allow_writes: z.boolean().optional(),
  /** For content discovery, in place of the built-in list. Without that step, words for the subdomain scan. */
  wordlist: inputFileSchema.optional(),
  /** Signatures in nuclei's format, beside the built-in ones. */
  templates: z.array(inputFileSchema).optional(),
  /** Runs every template of the feed, and not only those that fit the detected products. */
  all_templates: z.boolean().optional(),
  /** For the subdomain scan: whole names, or words to try under each domain. */
  subdomains: z.array(z.string()).optional(),
  js_files: z.array(inputFileSchema).optional(),
  /** With the files that their `$ref`s name, and the environments of Postman collections. */
  openapi: z.array(apiDescriptionSchema).optional(),
  /** Real values for an API's parameters, by `name` or `collection.name`. */
  api_values: z.record(z.string().min(1).max(200), z.string().min(1).max(1000)).optional(),
  /** A name that stands for the target's host and port, so that its findings stay the same when it moves. */
  asset: z
    .string()
    .trim()
    .regex(/^[\p{L}\d][\p{L}\d._/-]{0,99}$/u, 'expected up to 100 letters, digits and . _ / -')
    .optional(),
  /** Adds no finding to the project, and closes or reopens none. */
  ephemeral: z.boolean().optional(),
  /** The scan's HAR file gets every request, and the bodies of the responses too. */
  har: z.boolean().optional(),
  /** Contacts no public source. */
  offline: z.boolean().optional(),
  /** The caller confirms being authorised to test the public hosts named here. */
  authorized: z.boolean().optional(),
});
export type ScanRequest = z.infer<typeof scanRequestSchema>;

/** The credentials, and the ways to and from the target, that may be replaced when a stored scan is run again. */
export const freshCredentialsSchema = scanRequestSchema.pick({
  headers: true,
  login: true,
  storage_state: true,
  identities: true,
  github_token: true,
  proxy: true,
  client_certificate: true,
  callback: true,
  callback_zone: true,
});
export type FreshCredentials = z.infer<typeof freshCredentialsSchema>;

/** The name and the value in `name=value`. */
export function parseApiValue(text: string): [name: string, value: string] | undefined {
  const [, name, value] = /^([^=]+)=(.+)$/s.exec(text.trim()) ?? [];
  return name && value ? [name.trim(), value.trim()] : undefined;
}
