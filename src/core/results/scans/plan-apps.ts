import { isAppPath } from '../../scanner/mobile/app-path.js';
import { type App, placeOfApp } from '../../scanner/mobile/profile.js';
import type { StepId } from '../../shared/catalogue/steps.js';
import type { Tier } from '../../shared/catalogue/tiers.js';
import type { ScanRequest } from '../../shared/contracts/request.js';
import { ParapetError } from '../../shared/support/errors.js';
import { truncate } from '../../shared/support/text.js';
import { assertTier } from './choose-steps.js';

/** Apps come from `readApp` alone and the flag from a profile, never as part of a caller's JSON. */
export type RequestWithApps = ScanRequest & { apps?: readonly App[]; hasStoredCredentials?: boolean };

/** A path that gets this far came from a remote user. It is neither opened nor treated as a host. */
export function assertNoAppPaths(targets: readonly string[]): void {
  const path = targets.find(isAppPath);
  if (path === undefined) return;
  throw new ParapetError(
    `"${truncate(path, 80)}" looks like the file of an app. Upload it, or give it to "parapet scan" as an ` +
      'argument. If it is a host, end its name with a dot; if it is a URL, start it with https://.',
  );
}

/** With no choice of steps, an app alone gets those that need no host. */
export function stepRequestFor(request: ScanRequest, apps: readonly App[], tier: Tier): ScanRequest {
  if (apps.length === 0) return request;
  assertTier('mobile_security', tier);
  const { steps, type, preset, targets, scope = [] } = request;
  const isAlone = (steps ?? type ?? preset) === undefined && targets.length + scope.length === 0;
  return isAlone ? { ...request, steps: ['mobile_security', 'ai'] } : request;
}

export function assertAppsCanBeScanned(apps: readonly App[], steps: readonly StepId[]): void {
  if (apps.length > 0 && !steps.includes('mobile_security'))
    throw new ParapetError(
      'An app is scanned by the step mobile_security, which was not chosen. Add it to the steps.',
    );
  const places = apps.map(placeOfApp);
  const twice = places.find((place, index) => places.indexOf(place) !== index);
  if (twice) throw new ParapetError(`Two of the files are builds of ${twice}. Scan one build at a time.`);
}
