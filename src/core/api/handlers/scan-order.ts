import type { Actor } from '../../access/accounts/actor.js';
import { chooseProject } from '../../access/projects/access.js';
import { withCredentials } from '../../features/schedules/credentials.js';
import { findProfile, withProfile } from '../../features/schedules/profiles.js';
import { splitTargets } from '../../platform/net/target.js';
import type { Store } from '../../platform/store/store.js';
import type { RequestWithApps } from '../../results/scans/plan-apps.js';
import { isUploadPath, readUpload, type StoredUpload } from '../../results/scans/uploads.js';
import { appSchema } from '../../scanner/mobile/profile.js';
import type { ScanOrder } from '../../shared/contracts/api/index.js';
import { stringsIn } from '../../shared/contracts/upload.js';
import { ParapetError } from '../../shared/support/errors.js';

/** Turns the API's scan order into a scan request: resolves its aliases, applies its profile and reads its uploads. */
export async function requestOfOrder(
  store: Store,
  actor: Actor,
  { profile: name, ...order }: ScanOrder,
): Promise<RequestWithApps> {
  const { db } = store;
  const profile =
    name === undefined
      ? undefined
      : await findProfile(db, (await chooseProject(db, actor, order.project, 'change')).id, name);
  const {
    target = '',
    targets = [],
    modules,
    scan_type,
    uploads = [],
    ...request
  } = withProfile(profile, order);
  if ((modules && request.steps) || (scan_type && request.type)) {
    throw new ParapetError('Give modules or steps, and scan_type or type, but not both spellings.');
  }
  const isUpload = isUploadPath(target);
  const files = await Promise.all(
    [...uploads, ...(isUpload ? [target] : [])].map((path) => readUpload(store, actor, path)),
  );
  const scripts = files.filter(({ kind }) => kind === 'js');
  const names = files.filter(({ kind }) => kind === 'subdomains').flatMap(textsIn);
  const steps = modules ?? request.steps;

  return withCredentials(store, actor, profile, {
    ...request,
    targets: [...targets, ...(isUpload ? originsIn(scripts) : splitTargets(target))],
    // A file without steps selects the step that reads it, or else the default steps.
    steps: steps?.length === 0 && files.length > 0 ? (scripts.length > 0 ? ['js_scan'] : undefined) : steps,
    type: scan_type === 'comprehensive' ? undefined : (scan_type ?? request.type),
    js_files: [...(request.js_files ?? []), ...scripts.map(({ name, content }) => ({ name, content }))],
    apps: files
      .filter(({ kind }) => kind === 'app')
      .map(({ content }) => appSchema.parse(JSON.parse(content))),
    subdomains: [...(request.subdomains ?? []), ...names],
  });
}

function textsIn({ content }: StoredUpload): string[] {
  return stringsIn(JSON.parse(content)).texts;
}

function originsIn(scripts: readonly StoredUpload[]): string[] {
  const urls = scripts
    .flatMap(textsIn)
    .filter((text) => /^https?:\/\/\S+$/i.test(text) && URL.canParse(text));
  return [...new Set(urls.map((url) => new URL(url).origin))];
}
