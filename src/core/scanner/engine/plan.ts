import * as z from 'zod';
import { callbackAddressSchema } from '../../platform/callbacks/address.js';
import { languageModelSchema } from '../../platform/external/language-model.js';
import { OWNER_ID } from '../../shared/catalogue/projects.js';
import type { StepId } from '../../shared/catalogue/steps.js';
import { stepIdSchema } from '../../shared/contracts/common.js';
import { projectRulesSchema } from '../../shared/contracts/project.js';
import {
  apiDescriptionSchema,
  clientCertificateSchema,
  inputFileSchema,
} from '../../shared/contracts/request.js';
import { DEFAULT_IDENTITY, loginSchema, oauthClientSchema } from '../../shared/contracts/sign-in.js';
import { appSchema, placeOfApp } from '../mobile/profile.js';
import { assetNameSchema } from '../places/asset-name.js';

const texts = z.array(z.string());

const headerSchema = z.object({ name: z.string(), value: z.string() });

export const storageItemsSchema = z.array(z.object({ name: z.string(), value: z.string() }));

/** Playwright's storage state, with the session storage that it leaves out. */
export const browserStateSchema = z.object({
  cookies: z.array(
    z.object({
      name: z.string(),
      value: z.string(),
      domain: z.string(),
      path: z.string().default('/'),
      expires: z.number().default(-1),
      httpOnly: z.boolean().default(false),
      secure: z.boolean().default(false),
      sameSite: z.enum(['Strict', 'Lax', 'None']).catch('Lax'),
    }),
  ),
  origins: z.array(
    z.object({
      origin: z.string(),
      localStorage: storageItemsSchema.default([]),
      sessionStorage: storageItemsSchema.optional(),
      indexedDB: z.array(z.unknown()).optional(),
    }),
  ),
});

const plannedIdentitySchema = z.object({
  name: z.string(),
  /** For all the targets. They take the place of granted headers of the same name. */
  headers: z.array(headerSchema).default([]),
  login: loginSchema.required({ url: true }).nullable().default(null),
  storageState: browserStateSchema.nullable().default(null),
  oauth2: oauthClientSchema.nullable().default(null),
});
export type PlannedIdentity = z.infer<typeof plannedIdentitySchema>;

/** Everything that a scan needs to run, with every choice made. Stored encrypted, as it holds credentials. */
const planSchema = z.object({
  project: z.object({ id: z.string(), name: z.string() }),
  /** In their canonical spelling. */
  targets: texts,
  /** For the subdomain scan: words to try under each domain, and whole names, which end in a dot. */
  subdomains: texts.default([]),
  /** Whether reconnaissance covers every target that has a name, URLs included. */
  asksForRecon: z.boolean().default(false),
  /** The user whose credentials it holds. */
  createdBy: z.string().default(OWNER_ID),
  /** Its credentials come from a profile, which gives them back to nobody. */
  hasStoredCredentials: z.boolean().default(false),
  isPractice: z.boolean().default(false),
  steps: z.array(stepIdSchema),
  /** Steps that were not chosen, but whose collectors the chosen ones need. */
  supportingSteps: z.array(stepIdSchema),
  /** In `-p` syntax; null takes the common ports. */
  ports: z.string().nullable(),
  /** Whether the hosts of URL targets are port scanned too. */
  sweepsUrlHosts: z.boolean(),
  /** What `--scope` added. */
  widenedBy: texts,
  exclude: texts,
  rules: projectRulesSchema,
  allowRestricted: texts,
  /** The server's allow-list, for a user who is no admin. */
  reach: texts.nullable().default(null),
  authorized: texts,
  headerGrants: z.array(z.object({ targets: texts, headers: z.array(headerSchema) })),
  /** Each a second; null takes the default for the kind of address. */
  rates: z.object({
    rate: z.number().nullable(),
    connectRate: z.number().nullable(),
    globalRate: z.number().nullable(),
  }),
  /** Requests in flight to one host. */
  concurrency: z.int().nullable().default(null),
  /** The ids that `--skip-check` gave. */
  skippedChecks: texts.default([]),
  maxTimeSeconds: z.number().nullable(),
  /** For each host. A server sets it when the scan starts. */
  hostTimeSeconds: z.number().optional(),
  timeoutSeconds: z.number(),
  depth: z.int(),
  maxPages: z.int(),
  submitsForms: z.boolean(),
  allowsWrites: z.boolean().default(false),
  /** What `--submit` gave. A plan of data format 11 has none, and was allowed every form. */
  submit: texts.default(['*']),
  /** The ids of withheld requests that the user has allowed since. */
  allowedRequests: texts.default([]),
  /** Null takes the built-in one. */
  wordlist: inputFileSchema.nullable().default(null),
  templates: z.array(inputFileSchema).default([]),
  /** Which of the feed's templates run. */
  communityTemplates: z.enum(['none', 'fitting', 'all']).default('none'),
  scriptFiles: z.array(inputFileSchema).default([]),
  apiDescriptions: z.array(apiDescriptionSchema).default([]),
  /** The files that those refer to. */
  apiParts: z.array(inputFileSchema).default([]),
  apiValues: z.record(z.string(), z.string()).default({}),
  apps: z.array(appSchema).default([]),
  /** A token is used only in the runs of the user who gave it. */
  github: z.object({ token: z.string(), owner: z.string() }).nullable().default(null),
  /** The first crawls and probes. With none, the scan has only `headerGrants`, which every identity sends. */
  identities: z.array(plannedIdentitySchema),
  proxy: z
    .object({ host: z.string(), port: z.int(), authorization: z.string().nullable() })
    .nullable()
    .default(null),
  clientCertificate: clientCertificateSchema.nullable().default(null),
  /** What `--callback` gave. */
  callback: callbackAddressSchema.nullable().default(null),
  /** Further roots to trust, in PEM. */
  authorities: z.string().nullable().default(null),
  /** Null when none is installed. */
  browser: z
    .union([z.literal('off'), z.object({ path: z.string() })])
    .nullable()
    .default(null),
  /** It words the analysis. Null when none is set up. */
  languageModel: z
    .union([z.literal('off'), languageModelSchema])
    .nullable()
    .default(null),
  /** By the id of a public source, the base URL that an admin has set for it. */
  sources: z.record(z.string(), z.string()).default({}),
  resolver: z.string().nullable(),
  asset: assetNameSchema.nullable(),
  isEphemeral: z.boolean(),
  /** Whether the record of its requests has the bodies of the responses too. */
  keepsResponses: z.boolean().default(false),
  /** Seconds to wait for the targets to be ready. */
  waitSeconds: z.number().nullable(),
  /** Public sources, a hosted language model among them, are not contacted. */
  isOffline: z.boolean(),
  /** For a retest: the ids of its findings, and nothing else is run. */
  retests: texts.nullable(),
  notices: texts,
});
export type Plan = z.infer<typeof planSchema>;

/** A plan of data format 11 has at most one sign-in, as `login`. */
export function parsePlan(json: string): Plan {
  const { login, ...stored } = JSON.parse(json);
  return planSchema.parse({ identities: login ? [{ name: DEFAULT_IDENTITY, login }] : [], ...stored });
}

/** Chosen, or needed by one that was. */
export function runsStep({ steps, supportingSteps }: Plan, step: StepId): boolean {
  return steps.includes(step) || supportingSteps.includes(step);
}

export function mayWrite({ allowsWrites, submit, allowedRequests }: Plan): boolean {
  return allowsWrites || submit.length + allowedRequests.length > 0;
}

export function skipsCheck({ skippedChecks }: Plan, check: string): boolean {
  return skippedChecks.includes(check);
}

export function skipsAll(plan: Plan, checks: readonly string[]): boolean {
  return checks.length > 0 && checks.every((id) => skipsCheck(plan, id));
}

export const SKIPPED_BY_USER = 'Not tested: the check was skipped with --skip-check';

/** The apps and targets that a scan is listed under. */
export function subjectsOf({ targets, apps }: Pick<Plan, 'targets' | 'apps'>): string[] {
  return [...apps.map(placeOfApp), ...targets];
}

/** Whether a location lies in a script file or an app that the user gave. */
export function isGivenFile(location: string, { scriptFiles, apps }: Plan): boolean {
  if (apps.some((app) => location.startsWith(`${placeOfApp(app)}/`))) return true;
  return scriptFiles.some(({ name }) => location === name || location.startsWith(`${name}#`));
}
