import { DEFAULT_PORTS, formatEndpoint, originOf } from '../../platform/net/host.js';
import { parseTarget } from '../../platform/net/target.js';
import { asFolder } from '../../results/findings/assets.js';
import { shownTarget } from '../../shared/redaction/shown-target.js';
import { groupBy } from '../../shared/support/group.js';
import { truncate } from '../../shared/support/text.js';
import { MAX_NAME_LENGTH } from './identity.js';

/** The part of a host that a URL or `host:port` names. */
export interface AssetSite {
  host: string;
  /** A site on port 80 may redirect to 443, so either port stands for both. */
  ports: readonly number[];
  path: string;
  /** Equal for two spellings of one site. */
  key: string;
}

const WEB_PORTS: readonly number[] = Object.values(DEFAULT_PORTS);
const FILE_OR_QUERY = /[^/?]*\.\w+(?:\?.*)?$|\?.*/;

/** Undefined for a whole host. */
export function siteOfTarget(text: string | null | undefined): AssetSite | undefined {
  const target = text ? parseTarget(text) : undefined;
  if (target?.kind !== 'url' && target?.kind !== 'service') return undefined;
  const { host, port } = target;
  const ports = port === null || WEB_PORTS.includes(port) ? WEB_PORTS : [port];
  const path = target.kind === 'url' ? shownTarget(target.path) : '/';
  return { host, ports, path, key: `${host} ${ports} ${asFolder(path)}` };
}

export function nameOfSite({ host, ports: [port, another], path }: AssetSite): string {
  const endpoint = port === undefined || another ? host : formatEndpoint({ host, port });
  return truncate(endpoint + path.replace(/\/$/, ''), MAX_NAME_LENGTH);
}

/** The shortest location prefixes that tell the sites of one host apart. */
export function prefixesOf<Owner extends { site: AssetSite }>(owners: readonly Owner[]): [Owner, string][] {
  const folderOf = ({ site }: Owner): string => asFolder(site.path.replace(FILE_OR_QUERY, ''));
  return [...groupBy(owners, ({ site }) => site.ports.join()).values()].flatMap((onPort) =>
    [...groupBy(onPort, folderOf)].flatMap(([folder, inFolder]) =>
      inFolder.flatMap((owner) => {
        const own = inFolder.length === 1 ? folder : asFolder(owner.site.path);
        const path = onPort.length === 1 ? '/' : own;
        return spellingsOf(owner.site).map((origin): [Owner, string] => [owner, origin + path]);
      }),
    ),
  );
}

function spellingsOf({ host, ports }: AssetSite): string[] {
  return ports.flatMap((port) => [
    formatEndpoint({ host, port }),
    originOf('http', host, port),
    originOf('https', host, port),
  ]);
}
