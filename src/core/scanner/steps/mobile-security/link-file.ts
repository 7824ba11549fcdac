import * as z from 'zod';
import type { Evidence } from '../../../shared/contracts/finding.js';
import { parseBoundedJson } from '../../../shared/readers/parse-json.js';
import { truncate } from '../../../shared/support/text.js';

export const ANDROID_PATH = '/.well-known/assetlinks.json';
export const APPLE_PATH = '/.well-known/apple-app-site-association';

export interface LinkedApp {
  id: string;
  /** The device offers it the passwords that are saved for the site. */
  getsPasswords: boolean;
}

export interface Statements {
  apps: LinkedApp[];
  /** Why a device would reject the file, or a part of it. */
  faults: string[];
}

/** An app-link file, as a site serves it. */
export interface LinkFile extends Statements {
  url: URL;
  evidence(summary: string): Evidence;
}

const FINGERPRINT = /^[\dA-F]{2}(?::[\dA-F]{2}){31}$/i;
const APPLE_APP_ID = /^[A-Z\d]{10}\.[\w.*-]+$/;

const texts = z.array(z.string()).catch([]);

const statementSchema = z.object({
  relation: texts,
  target: z.object({
    namespace: z.literal('android_app'),
    package_name: z.string(),
    sha256_cert_fingerprints: texts,
  }),
});

const serviceSchema = z.object({ apps: texts }).catch({ apps: [] });
const detailSchema = z.object({ appID: z.string().optional().catch(undefined), appIDs: texts });
const associationSchema = z.object({
  applinks: z
    .object({
      // Before iOS 13, also a dictionary by app id.
      details: z.union([
        z
          .array(detailSchema)
          .transform((all) => all.flatMap(({ appID, appIDs }) => [appID ?? [], appIDs].flat())),
        z.record(z.string(), z.unknown()).transform((byId) => Object.keys(byId)),
      ]),
    })
    .catch({ details: [] }),
  webcredentials: serviceSchema,
  appclips: serviceSchema,
});

/** Undefined if the response is not an app-link file, as with a catch-all page. */
export function statementsIn(path: string, text: string): Statements | undefined {
  const isAndroid = path === ANDROID_PATH;
  const telltale = isAndroid ? /"android_app"/ : /"(?:applinks|webcredentials|appclips)"/;
  if (/^\s*</.test(text) || !telltale.test(text)) return undefined;
  const json = parseBoundedJson(text);
  if (json === undefined) return { apps: [], faults: ['it is not valid JSON'] };
  return isAndroid ? androidStatements(json) : appleStatements(json);
}

function androidStatements(json: unknown): Statements {
  if (!Array.isArray(json)) return { apps: [], faults: ['it is not a list of statements'] };
  const statements = json.flatMap((item) => statementSchema.safeParse(item).data ?? []);
  return {
    apps: statements.map(({ relation, target }) => ({
      id: truncate(target.package_name, 200),
      getsPasswords: relation.includes('delegate_permission/common.get_login_creds'),
    })),
    faults: statements
      .map(({ target }) => target)
      .filter((target) => !target.sha256_cert_fingerprints.some((print) => FINGERPRINT.test(print)))
      .map((target) => `${truncate(target.package_name, 200)} has no valid SHA-256 fingerprint`),
  };
}

function appleStatements(json: unknown): Statements {
  const { data } = associationSchema.safeParse(json);
  if (!data) return { apps: [], faults: ['it is not a JSON object'] };
  const signingIn = new Set(data.webcredentials.apps);
  const apps = [...new Set([...data.applinks.details, ...signingIn, ...data.appclips.apps])].map((id) => ({
    id: truncate(id, 200),
    getsPasswords: signingIn.has(id),
  }));
  const faults = apps
    .filter(({ id }) => !APPLE_APP_ID.test(id))
    .map(({ id }) => `${id} does not start with a team id`);
  return { apps, faults };
}
