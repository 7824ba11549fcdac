const PRODUCT_NAMES = new Map([
  ['apache', 'Apache httpd'],
  ['apache-coyote', 'Apache Tomcat (Coyote)'],
  ['microsoft-iis', 'Microsoft IIS'],
  ['microsoft-httpapi', 'Microsoft HTTPAPI'],
  ['openresty', 'OpenResty'],
]);

/** Reads the first product of a `Server` header, such as `nginx/1.22.1` or `Jetty(9.4.57)`. */
export function parseServerHeader(header: string): { product: string | null; version: string | null } {
  // A UPnP device names its operating system first, and the server last.
  const value = header.slice(0, 200).replace(/^.*\b(?:UPnP|DLNADOC)\/[\d.]+,? +(?=\S)/i, '');
  const [, name = value.replace(/\s*[(/].*/s, ''), version = null] =
    /^([a-z][^/(]*?)(?:\s*[/(]\s*v?(?=\d)|[ -]v?(?=\d+\.\d))(\d\w*(?:\.\w+)*)/i.exec(value) ?? [];
  return { product: PRODUCT_NAMES.get(name.toLowerCase()) ?? (name.trim() || null), version };
}
