import * as z from 'zod';
import { headerValue } from '../../../platform/net/http-message.js';
import { AMAZON_S3, AZURE_STORAGE, GOOGLE_STORAGE } from '../../technologies/providers.js';
import type { Page } from '../../web/pages/page.js';

export const bucketPlaceSchema = z.object({
  provider: z.string(),
  name: z.string(),
  /** Where it would be listed, without the query. */
  url: z.string(),
  /** Nothing but a header suggests a bucket there. */
  isGuess: z.boolean(),
});
export type BucketPlace = z.infer<typeof bucketPlaceSchema>;

const MAX_PER_PAGE = 200;
const MAX_MENTIONS = 5000;
const BUCKET_NAME = /^[a-z\d][a-z\d._-]{1,220}[a-z\d]$/;
const CONTAINER_NAME = /^(?:\$web|[a-z\d][a-z\d-]{2,62})$/;
const AZURE_HOST = /^([a-z\d]{3,24})\.blob\.core\.windows\.net$/;
/** Names from samples and XML namespaces, which many libraries mention. */
const PLACEHOLDER = /^(?:doc|(?:my|your|example|test)-?bucket(?:-?name)?|bucket(?:-?name)?)$/;

const S3_SERVICE = String.raw`s3(?:[.-](?:dualstack\.)?[a-z]{2}(?:-[a-z]+){1,2}-\d|-accelerate|-external-1)?\.amazonaws\.com`;

/** The hosts of services that speak S3's protocol. A bucket's name goes before one, or first in the path. */
const SERVICES = Object.entries({
  [AMAZON_S3.name]: S3_SERVICE,
  [GOOGLE_STORAGE.name]: String.raw`storage\.googleapis\.com`,
  'DigitalOcean Spaces': String.raw`[a-z]{3}\d\.digitaloceanspaces\.com`,
  Wasabi: String.raw`s3\.(?:[a-z\d-]+\.)?wasabisys\.com`,
  'Backblaze B2': String.raw`s3\.[a-z\d-]+\.backblazeb2\.com`,
  'Linode Object Storage': String.raw`[a-z]{2}-[a-z]+-\d+\.linodeobjects\.com`,
  'Alibaba Cloud OSS': String.raw`oss-[a-z\d-]+\.aliyuncs\.com`,
}).map(([provider, host]) => ({ provider, pattern: new RegExp(`^(?:(.+)\\.)?(${host})$`) }));

const STORAGE_DOMAIN =
  /amazonaws\.com|googleapis\.com|windows\.net|digitaloceanspaces\.com|wasabisys\.com|backblazeb2\.com|linodeobjects\.com|aliyuncs\.com/g;
const BEFORE_DOMAIN = /(?:(https?):\\?\/\\?\/|[\s"'`(=,>]|^|\/\\?\/)([a-z\d][a-z\d._-]*)$/;
const AFTER_DOMAIN = /^(:\d{1,5})?(?![\w.-])(?:\\?\/((?:v0\/b\/)?[\w$.-]{0,222})(?![\w$.{-]))?/;
const NATIVE_URI = /\b(s3|gs):\/\/([a-z\d][a-z\d._-]{1,61}[a-z\d])(?![\w${.-])/g;

/** Those that a page is served from, and those that its text, redirect or policy names. */
export function bucketsOf(page: Page): BucketPlace[] {
  const own = bucketsBehind(page);
  // Buckets named in a bucket's own files are not the target's references.
  if (own.length > 0 && page.kind !== 'html' && page.kind !== 'script') return own;
  const texts = [page.text, page.header('location') ?? '', page.contentSecurityPolicy];
  return [...own, ...texts.flatMap(bucketsNamedIn)];
}

/** The buckets that a text names: in URLs, in a policy's bare hosts, and as `s3://` or `gs://`. */
export function bucketsNamedIn(text: string): BucketPlace[] {
  const found = new Map<string, BucketPlace>();
  const add = (bucket: BucketPlace | undefined): void => {
    if (bucket && !PLACEHOLDER.test(bucket.name)) found.set(bucket.url, bucket);
  };
  let mentions = 0;
  for (const { 0: domain, index } of text.matchAll(STORAGE_DOMAIN)) {
    if (found.size >= MAX_PER_PAGE || ++mentions > MAX_MENTIONS) break;
    const from = Math.max(0, index - 300);
    const [, scheme = 'https', labels] = BEFORE_DOMAIN.exec(text.slice(from, index)) ?? [];
    const rest = AFTER_DOMAIN.exec(text.slice(index + domain.length, index + domain.length + 300));
    if (labels && rest) add(bucketAt(scheme, labels + domain, rest[1] ?? '', rest[2] ?? ''));
  }
  for (const [, scheme, name] of text.matchAll(NATIVE_URI)) {
    if (found.size >= MAX_PER_PAGE) break;
    add(bucketAt('https', scheme === 's3' ? 's3.amazonaws.com' : 'storage.googleapis.com', '', name ?? ''));
  }
  return [...found.values()];
}

/** A bucket is given its own host, so that the scope can allow it without allowing its provider's other customers. */
function bucketAt(scheme: string, host: string, port: string, segment: string): BucketPlace | undefined {
  const placeOf = (provider: string, name: string, url: string): BucketPlace | undefined =>
    URL.canParse(url) ? { provider, name, url: new URL(url).href, isGuess: false } : undefined;

  const account = AZURE_HOST.exec(host)?.[1];
  if (account) {
    const url = `${scheme}://${host}${port}/${segment}`;
    return CONTAINER_NAME.test(segment)
      ? placeOf(AZURE_STORAGE.name, `${account}/${segment}`, url)
      : undefined;
  }
  // These forms serve objects, and list nothing.
  const apiHost = host
    .replace('.s3-website', '.s3')
    .replace('.cdn.digitalocean', '.digitalocean')
    .replace(/^firebasestorage\./, 'storage.');
  for (const { provider, pattern } of SERVICES) {
    const [, name = segment.replace('v0/b/', ''), service] = pattern.exec(apiHost) ?? [];
    if (service && BUCKET_NAME.test(name))
      return placeOf(provider, name, `${scheme}://${name}.${service}${port}/`);
  }
  return undefined;
}

/** Where a page is itself served from storage: at its origin's root, or in the first folder of its path. */
function bucketsBehind(page: Page): BucketPlace[] {
  const { url, response, context } = page;
  const [, segment = ''] = url.pathname.split('/');
  const named = bucketAt(url.protocol.slice(0, -1), url.hostname, url.port && `:${url.port}`, segment);
  if (named) {
    const isPathStyle =
      new URL(named.url).hostname !== url.hostname && !url.hostname.startsWith(`${named.name}.`);
    // A shared host is in scope for the sake of the bucket that the user named, and of no other.
    if (isPathStyle) return context.isStart ? [{ ...named, url: `${url.origin}/${segment}/` }] : [];
    return [named];
  }

  const head = Object.keys(response.headers)
    .map((name) => `${name}: ${headerValue(response, name)}`)
    .join('\n');
  const known = [AMAZON_S3, GOOGLE_STORAGE, AZURE_STORAGE].find(({ header }) => header?.test(head));
  const provider = known?.name ?? (page.header('x-amz-request-id') ? 'S3-compatible storage' : undefined);
  if (provider === undefined) return [];
  const root = { provider, name: url.host, url: `${url.origin}/`, isGuess: true };
  const folder = { provider, name: segment, url: `${url.origin}/${segment}/`, isGuess: true };
  const hasFolders = known === undefined || known === AZURE_STORAGE;
  const isFolder = BUCKET_NAME.test(segment) && (context.isStart || url.pathname.startsWith(`/${segment}/`));
  return hasFolders && isFolder ? [root, folder] : [root];
}
