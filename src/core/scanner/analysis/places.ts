import { classifyAddress, isAddress } from '../../platform/net/address.js';
import { formatEndpoint } from '../../platform/net/host.js';
import type { Report } from '../../shared/contracts/report.js';
import { groupBy } from '../../shared/support/group.js';
import { siteOf } from '../places/location.js';

/** A finding's location, reduced to what its fix and score depend on. */
export interface Place {
  /** `host:port`, a host alone, or a file without its line. */
  name: string;
  /** Undefined for a file. */
  host: string | undefined;
  /** Known to be out of the internet's reach. What is unknown counts as public. */
  isPrivate: boolean;
}

const ORIGIN = /^https?:\/\/[^/?#]*/;
const PRIVATE_NAME = /^[^.]+$|\.(?:localhost|local|localdomain|internal|intranet|lan|home|corp|home\.arpa)$/;
/** A host is stored in lower case, and rarely has one of these endings. */
const FILE_NAME =
  /[A-Z]|\.(?:[cm]?[jt]sx?|py|rb|go|rs|sh|cs|c|h|cpp|java|kt|php|html?|json|ya?ml|toml|xml|txt|lock|mod|sum|tf|jar|war|gradle|properties|ini|conf|config|sql|vue)(?::\d+)*$/;

/** Reads the locations of one report. Each is read once, and equal places are one object. */
export class Places {
  private readonly byLocation = new Map<string, Place>();
  private readonly byName = new Map<string, Place>();
  private readonly addresses: Map<string, { address: string }[]>;

  constructor({ hosts, subdomains }: Pick<Report, 'hosts' | 'subdomains'>) {
    const named = subdomains.flatMap(({ name, addresses }) =>
      addresses.map((address) => ({ host: name, address })),
    );
    this.addresses = groupBy([...hosts, ...named], ({ host }) => host);
  }

  of(location: string): Place {
    const stem = ORIGIN.exec(location)?.[0] ?? location;
    const known = this.byLocation.get(stem);
    if (known) return known;

    const read = this.read(stem);
    const place = this.byName.get(read.name) ?? read;
    this.byName.set(place.name, place);
    this.byLocation.set(stem, place);
    return place;
  }

  private read(stem: string): Place {
    const isFile =
      !ORIGIN.test(stem) && !this.addresses.has(stem) && (/[/\\]/.test(stem) || FILE_NAME.test(stem));
    const site = isFile ? undefined : siteOf(stem);
    if (!site) return { name: stem.replace(/(?::\d+){1,2}$/, ''), host: undefined, isPrivate: false };
    const { host, port } = site;
    const name = port === undefined ? host : formatEndpoint({ host, port });
    return { name, host, isPrivate: this.isPrivate(host) };
  }

  private isPrivate(host: string): boolean {
    const known = isAddress(host) ? [host] : (this.addresses.get(host) ?? []).map(({ address }) => address);
    const addresses = known.filter(isAddress);
    if (addresses.length === 0) return PRIVATE_NAME.test(host);
    return addresses.every((address) => classifyAddress(address) !== 'public');
  }
}
