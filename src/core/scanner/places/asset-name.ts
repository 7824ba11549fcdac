import * as z from 'zod';
import { DEFAULT_PORTS } from '../../platform/net/host.js';
import type { Target } from '../../platform/net/target.js';
import { ParapetError } from '../../shared/support/errors.js';
import { siteOf } from './location.js';

/** A name for a target that moves, such as a preview environment. */
export const assetNameSchema = z.object({
  name: z.string(),
  host: z.string(),
  /** The ports that the name alone stands for. Another port of the host is `name:port`. */
  ports: z.array(z.int()),
});
export type AssetName = z.infer<typeof assetNameSchema>;

const WEB_PORTS: number[] = Object.values(DEFAULT_PORTS);

export function assetOf(name: string, [target, ...others]: readonly Target[]): AssetName {
  if (!target || target.kind === 'range' || others.length > 0) {
    throw new ParapetError('--asset names one application, so it takes one URL or host as the target.');
  }
  const port = target.kind === 'host' ? null : target.port;
  // A site on 80 may redirect to 443.
  const ports = port === null || WEB_PORTS.includes(port) ? WEB_PORTS : [port];
  return { name, host: target.host, ports };
}

/** What stands for a location's host and port, if it lies on the asset. */
export function assetNameAt(location: string, asset: AssetName | null): string | null {
  const site = asset && siteOf(location);
  if (!asset || !site || ![asset.host, `www.${asset.host}`].includes(site.host)) return null;
  return site.port === undefined || asset.ports.includes(site.port)
    ? asset.name
    : `${asset.name}:${site.port}`;
}
