import { type Product, productNamed } from './products.js';
import { parseVersion } from './versions.js';

/** Software that runs at a place, as far as its banner identifies it. */
export interface Software {
  name: string;
  version: string | null;
  /** Undefined for a library, and for a product that no data can name. */
  product?: Product;
  isLibrary?: boolean;
  /** The distribution that may have backported fixes without changing the version. */
  distribution?: string;
  system?: 'windows' | 'unix';
}

/** By name, or by the revision that each gives its packages. Ubuntu's old banners also say Debian. */
const DISTRIBUTIONS: readonly (readonly [name: string, sign: RegExp])[] = [
  ['Ubuntu', /ubuntu/i],
  ['Raspbian', /raspbian/i],
  ['Debian', /debian|[+~.]deb\d|\+dfsg|~bpo\d/i],
  ['CentOS', /centos/i],
  ['Rocky Linux', /rocky linux/i],
  ['AlmaLinux', /almalinux/i],
  ['Oracle Linux', /oracle linux/i],
  ['Amazon Linux', /\(amazon|\.amzn\d/i],
  ['Red Hat', /red ?hat|\brhel|\.el\d/i],
  ['Fedora', /\(fedora|\.fc\d/i],
  ['SUSE', /\b(?:open)?suse\b/i],
  ['FreeBSD', /freebsd-\d/i],
  ['NetBSD', /netbsd_secure_shell/i],
];
const WINDOWS_SIGN = /\bwin(?:32|64)\b|for[ _]windows|microsoft[ -]iis/i;
const UNIX_SIGN = /\((?:unix|linux|freebsd)/i;

// A host's own name says nothing of its software: mail.debian.example may run anything.
const HOST_NAME = /(?<=^|\s)(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,20}(?=\s|$)/gi;
const NAME_AND_VERSION = /(?<![\w.!-])([a-z][\w.!-]{0,40})[/(]v?(\d\w{0,14}(?:\.\w{1,14}){0,5})/gi;

/** @param banner The text around it, which may name the system or the packager. */
export function softwareOf(
  name: string,
  version: string | null,
  banner: string,
  product = productNamed(name),
): Software {
  const words = `${version} ${banner.replace(HOST_NAME, '')}`;
  const packager = DISTRIBUTIONS.find(([, sign]) => sign.test(words))?.[0];
  const isUnix = packager !== undefined || UNIX_SIGN.test(words);
  return {
    name: product?.name ?? name,
    version,
    product,
    distribution: packager ?? product?.patchedBy,
    system: WINDOWS_SIGN.test(words) ? 'windows' : isUnix ? 'unix' : undefined,
  };
}

/** The known products in a header such as `Apache/2.4.6 (CentOS) OpenSSL/1.0.2k-fips PHP/5.4.16`. */
export function softwareInHeader(value: string): Software[] {
  return [...value.matchAll(NAME_AND_VERSION)]
    .map(([, name = '', version = '']) => softwareOf(name, version, value))
    .filter(({ product }) => product !== undefined);
}

/** `Apache/2.4` is not 2.4.0: it may be any release of that line. */
export function hasWholeVersion({ version, product }: Software): boolean {
  return (parseVersion(version ?? '')?.numbers.length ?? 0) >= (product?.numbers ?? 3);
}

export function library(name: string, version: string): Software {
  return { name, version, isLibrary: true };
}

/** Each product once: the first that has a version. */
export function onceEach<Item extends { software: Software }>(items: readonly Item[]): Item[] {
  const byName = new Map<string, Item>();
  for (const item of items) {
    const key = item.software.name.toLowerCase();
    if (!byName.get(key)?.software.version) byName.set(key, item);
  }
  return [...byName.values()];
}
