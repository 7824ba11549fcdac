import { readFile } from 'node:fs/promises';
import {
  type IdentitySettings,
  identitySettingsSchema,
  resolveIdentities,
} from './core/api/identity-settings.js';
import { withStore } from './core/api/open-store.js';
import { harOfScan } from './core/results/har/har.js';
import { assertMayWriteHar } from './core/results/har/har-file.js';
import { buildReport } from './core/results/scans/report.js';
import { runScan } from './core/results/scans/run-scan.js';
import { submitScan } from './core/results/scans/submit.js';
import { isAppPath } from './core/scanner/mobile/app-path.js';
import type { App } from './core/scanner/mobile/profile.js';
import { readApp } from './core/scanner/mobile/read-app.js';
import type { InputFile, Report, ScanRequest, ScanUpdate } from './core/shared/contracts/index.js';
import { decodeFile } from './core/shared/readers/decode-file.js';
import { cannotRead, cannotWrite } from './core/shared/support/file-errors.js';
import { replaceFile } from './core/shared/support/replace-file.js';
import { validate } from './core/shared/support/validate.js';

export {
  ApiClient,
  type ClientOptions,
  type SessionStore,
  type SessionTokens,
} from './core/api/clients/api-client.js';
export { EnterpriseClient } from './core/api/clients/enterprise-client.js';
export { ApiError, ConnectionError } from './core/api/clients/errors.js';
export { ScannerClient } from './core/api/clients/scanner-client.js';
export * from './core/shared/contracts/index.js';
export {
  AuthorizationRequiredError,
  ParapetError,
  RateLimitError,
  TierError,
} from './core/shared/support/errors.js';

export interface ScanOptions extends Omit<ScanRequest, 'identities' | 'storage_state' | 'har'> {
  /** The path of a HAR file to write, with the scan's requests and responses. `true` only stores them. */
  har?: string | boolean;
  /** As in `parapet.yaml`, so they may name variables and files. */
  identities?: IdentitySettings;
  /** A session that Playwright saved: the path of its file, or its name and content. */
  storage_state?: string | InputFile;
  /** The data folder. By default `PARAPET_HOME`, or the system's. */
  home?: string;
  /** Cancels the scan. The report then holds what was found until then. */
  signal?: AbortSignal;
  /** Called with each event, and with the progress between events. */
  onEvent?(event: ScanUpdate): void;
}

/**
 * A target that ends in `.apk` or `.ipa` is read as a file of this machine.
 * Scans, stores the results and resolves to the report. Bad options reject with a `ParapetError`;
 * a target that cannot be reached does not, and shows in `report.scan.status` and `report.coverage`.
 */
export function scan(options: ScanOptions): Promise<Report>;
export function scan(
  targets: string | readonly string[],
  options?: Omit<ScanOptions, 'targets'>,
): Promise<Report>;
export async function scan(
  subject: ScanOptions | string | readonly string[],
  options: Omit<ScanOptions, 'targets'> = {},
): Promise<Report> {
  const {
    home,
    signal,
    onEvent,
    identities,
    storage_state: saved,
    har,
    ...request
  } = isTargets(subject) ? { ...options, targets: [subject].flat() } : subject;
  if (typeof har === 'string') await assertMayWriteHar(har);
  const apps: App[] = [];
  const given = Array.isArray(request.targets) ? request.targets : [];
  for (const path of given.filter(isApp)) apps.push(await readApp({ name: path, path }, signal));
  const targets = apps.length > 0 ? given.filter((target) => !isApp(target)) : request.targets;
  const signIn = {
    identities: await resolveIdentities(
      validate(identitySettingsSchema, identities ?? [], 'identities'),
      readTextFile,
    ),
    storage_state: typeof saved === 'string' ? await readTextFile(saved) : saved,
  };
  return withStore(
    async (store) => {
      const order = { ...request, ...signIn, targets, apps, har: typeof har === 'string' || har };
      const id = await submitScan(store, order, { signal });
      for await (const event of runScan(store, id, signal)) onEvent?.(event);
      if (typeof har === 'string') {
        const { content } = await harOfScan(store.db, id);
        await replaceFile(har, content).catch((error: unknown) => Promise.reject(cannotWrite(har, error)));
      }
      return buildReport(store.db, id);
    },
    { home },
  );
}

async function readTextFile(path: string): Promise<InputFile> {
  const bytes = await readFile(path).catch((error: unknown) => Promise.reject(cannotRead(path, error)));
  return { name: path, content: decodeFile(bytes) };
}

function isTargets(subject: ScanOptions | string | readonly string[]): subject is string | readonly string[] {
  return typeof subject === 'string' || Array.isArray(subject);
}

/** What is no text is left for the schema to refuse. */
function isApp(target: unknown): boolean {
  return typeof target === 'string' && isAppPath(target);
}
