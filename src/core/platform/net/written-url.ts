/**
 * A URL whose request target goes out as it is written, with its `..` and `%2e`. All that it inherits is the resolved
 * form, and so is any URL that is made from it.
 */
export class WrittenUrl extends URL {
  /** @param target The path and query, in printable ASCII. */
  constructor(
    origin: string,
    readonly target: string,
  ) {
    if (!/^\/[!-~]*$/.test(target)) throw new TypeError('A request target is a path in printable ASCII');
    super(origin + target);
  }
}

/** What the request line holds. */
export function targetOf(url: URL): string {
  return url instanceof WrittenUrl ? url.target : url.pathname + url.search;
}

export function writtenPathOf(url: URL): string {
  return url instanceof WrittenUrl ? url.target.replace(/\?.*/, '') : url.pathname;
}

export function writtenHrefOf(url: URL): string {
  return url instanceof WrittenUrl ? url.origin + url.target : url.href;
}
