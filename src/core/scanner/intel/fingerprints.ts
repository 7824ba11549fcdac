import { RE2JS } from 're2js';
import { productNamed, productWithCpe } from './products.js';
import { type Software, softwareOf } from './software.js';

/** One of Recog's. A field is text in which `{1}` stands for the pattern's first group. */
export interface Fingerprint {
  pattern: string;
  flags: number;
  /** Without a product it only ends the search, as one that names a device does. */
  product?: string;
  vendor?: string;
  version?: string;
  /** As `vendor:product`. */
  cpe?: string;
}

/** What each kind of Recog file matches, and the part of a banner that it is given. */
const SUBJECTS = {
  'ssh.banner': /^SSH-[\d.]+-/,
  'ftp.banner': /^\d{3}[ -]/,
  'smtp.banner': /^\d{3}[ -]/,
  'pop3.banner': /^\+OK ?/,
  'imap4.banner': /^\* OK ?/,
  'mysql.banners': /^/,
  'mysql.error': /^/,
  'http_header.server': /^/,
  'http_header.x-powered-by': /^/,
};

export type BannerKind = keyof typeof SUBJECTS;

export const BANNER_KINDS = Object.keys(SUBJECTS) as BannerKind[];

const KINDS_OF_SERVICES: readonly (readonly [service: RegExp, kind: BannerKind])[] = [
  [/^ssh$/, 'ssh.banner'],
  [/^(?:ftps?|unknown)$/, 'ftp.banner'],
  [/^(?:smtps?|unknown)$/, 'smtp.banner'],
  [/^pop3s?$/, 'pop3.banner'],
  [/^imaps?$/, 'imap4.banner'],
  [/^mysql$/, 'mysql.banners'],
  [/^mysql$/, 'mysql.error'],
  [/^https?$/, 'http_header.server'],
];

export function bannerKindsOf(service: string): BannerKind[] {
  return KINDS_OF_SERVICES.filter(([pattern]) => pattern.test(service)).map(([, kind]) => kind);
}

/** The fingerprints of one kind. The patterns are untrusted, so RE2 runs them, in time linear in the banner. */
export class Fingerprints {
  private readonly compiled = new Map<Fingerprint, RE2JS>();

  constructor(
    private readonly kind: BannerKind,
    private readonly all: readonly Fingerprint[],
  ) {}

  /** By the first that matches. */
  recognise(banner: string): Software | undefined {
    const subject = banner.replace(SUBJECTS[this.kind], '');
    for (const fingerprint of this.all) {
      const regex = this.compiled.get(fingerprint) ?? RE2JS.compile(fingerprint.pattern, fingerprint.flags);
      this.compiled.set(fingerprint, regex);
      const matcher = regex.matcher(subject);
      if (!matcher.find()) continue;
      const group = (index: number): string => (index <= matcher.groupCount() && matcher.group(index)) || '';
      return softwareBy(fingerprint, banner, group);
    }
    return undefined;
  }
}

function softwareBy(
  fingerprint: Fingerprint,
  banner: string,
  group: (index: number) => string,
): Software | undefined {
  const fill = (field = ''): string => field.replace(/\{(\d+)\}/g, (_, index) => group(Number(index))).trim();
  const [label, vendor, version] = [fingerprint.product, fingerprint.vendor, fingerprint.version].map(fill);
  if (!label) return undefined;
  // Recog calls a product "FTP Server" and leaves the rest to its vendor.
  const name = !vendor || label.toLowerCase().includes(vendor.toLowerCase()) ? label : `${vendor} ${label}`;
  const { cpe } = fingerprint;
  const product = cpe
    ? (productWithCpe(cpe) ?? { name, cpes: [cpe] as const, numbers: 2 })
    : productNamed(name);
  return softwareOf(name, version || null, banner, product);
}
