import { productWithCpe } from '../products.js';

/** Vendors write their own names with and without these. */
const LEGAL_WORDS = /\b(?:the|inc|llc|ltd|corp|corporation|software|foundation|project|group|team|labs)\b/g;

/** Whether a record leaves the field open. */
export function isUnstated(text: string): boolean {
  return /^(?:n\/?a|unknown|unspecified|[-*]?)$/i.test(text);
}

/** Finds a wanted product by the vendor and name that a CVE's assigner wrote, which are free text. */
export class ProductNames {
  private readonly cpes = new Map<string, string>();

  /** @param wanted As `vendor:product`. */
  constructor(private readonly wanted: ReadonlySet<string>) {
    for (const cpe of wanted) {
      const [vendor = '', name = ''] = cpe.split(':');
      const { name: title, aliases = [], filedAs = [] } = productWithCpe(cpe) ?? {};
      const ownNames = title === undefined ? [] : [title, ...aliases];
      const pairs = [
        [vendor, name],
        // Only a product's own name may stand without a vendor: "HTTP Server" could be anyone's.
        ...ownNames.flatMap((own) => [vendor, own, ''].map((maker) => [maker, own])),
        ...filedAs.map((pair) => pair.split('/')),
      ];
      for (const [maker = '', product = ''] of pairs) this.cpes.set(keyOf(maker, product), this.mainCpe(cpe));
    }
  }

  /** Every spelling that is known, so that a caller can tell when there are more. */
  get keys(): string[] {
    return [...this.cpes.keys()].sort();
  }

  byName(vendor: string, product: string): string | undefined {
    return this.cpes.get(keyOf(isUnstated(vendor) ? '' : vendor, product));
  }

  /** The one name under which a product's vendor ranges are stored. */
  mainCpe(cpe: string): string {
    return productWithCpe(cpe)?.cpes.find((one) => this.wanted.has(one)) ?? cpe;
  }

  byCpe(cpe: string): string | undefined {
    return this.wanted.has(cpe) ? this.mainCpe(cpe) : undefined;
  }
}

/** "Apache Software Foundation" with "Apache HTTP Server" gives the same key as `apache:http_server`. */
function keyOf(vendor: string, product: string): string {
  const [maker, name] = [wordsOf(vendor).replace(LEGAL_WORDS, ''), wordsOf(product)].map((words) =>
    words.replaceAll(' ', ''),
  ) as [string, string];
  return `${maker}:${(name.startsWith(maker) && name.slice(maker.length)) || name}`;
}

function wordsOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\d]+/gu, ' ');
}
