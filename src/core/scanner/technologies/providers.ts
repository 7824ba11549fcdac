import { headers, type Signature } from './signature.js';

export interface Provider extends Signature {
  /** In a name that a CNAME or PTR record gives. */
  alias?: RegExp;
  /** What it answers for a name that none of its customers holds. */
  unclaimed?: RegExp;
}

function under(...domains: string[]): RegExp {
  return new RegExp(`(?:^|\\.)(?:${domains.join('|').replaceAll('.', '\\.')})$`);
}

function cdn(name: string, signs: Omit<Provider, 'name' | 'category'>): Provider {
  return { name, category: 'cdn', ...signs };
}

function host(name: string, signs: Omit<Provider, 'name' | 'category'>): Provider {
  return { name, category: 'hosting', ...signs };
}

export const AMAZON_S3 = host('Amazon S3', {
  header: headers('server: AmazonS3', 'x-amz-bucket-region:'),
  alias: /(?:^|\.)s3(?:[.-][\w.-]+)?\.amazonaws\.com$/,
  unclaimed: /<Code>NoSuchBucket<|<li>Code: NoSuchBucket/,
});

export const GOOGLE_STORAGE = host('Google Cloud Storage', {
  header: headers('x-guploader-uploadid:', 'x-goog-storage-class:', 'server: UploadServer'),
  alias: under('storage.googleapis.com'),
});

export const AZURE_STORAGE = host('Azure Blob Storage', {
  header: headers('server: Windows-Azure-(?:Blob|Web)[^\\n]*', 'x-ms-blob-type:'),
  alias: under('blob.core.windows.net', 'web.core.windows.net'),
});

/** Content networks and hosts. Where two fit a name, the first is the more exact. */
export const PROVIDERS: readonly Provider[] = [
  cdn('Cloudflare', {
    header: headers('server: cloudflare', 'cf-ray:'),
    alias: under('cloudflare.net', 'pages.dev', 'workers.dev'),
  }),
  cdn('Amazon CloudFront', {
    header: headers('x-amz-cf-id:', 'server: CloudFront'),
    alias: under('cloudfront.net'),
  }),
  cdn('Fastly', {
    header: headers('x-fastly-request-id:', 'x-served-by: cache-[a-z]{3}'),
    alias: under('fastly.net', 'fastlylb.net'),
    unclaimed: /Fastly error: unknown domain/,
  }),
  cdn('Akamai', {
    header: headers('server: Akamai\\w*', 'x-akamai-[\\w-]+:', 'akamai-grn:'),
    alias: under('akamaiedge.net', 'edgekey.net', 'edgesuite.net', 'akamai.net', 'akamaitechnologies.com'),
  }),
  cdn('Azure Front Door', {
    header: headers('x-azure-ref:', 'x-msedge-ref:'),
    alias: under('azurefd.net', 'azureedge.net'),
  }),
  cdn('bunny.net', {
    header: headers('server: BunnyCDN[\\w-]*', 'cdn-pullzone:'),
    alias: under('b-cdn.net'),
  }),
  cdn('KeyCDN', { header: headers('server: keycdn[\\w-]*'), alias: under('kxcdn.com') }),
  cdn('CDN77', { header: headers('server: CDN77[\\w-]*', 'x-77-cache:'), alias: under('cdn77.org') }),
  cdn('Imperva', {
    header: headers('x-cdn: (?:Imperva|Incapsula)'),
    alias: under('incapdns.net', 'impervadns.net'),
  }),

  AMAZON_S3,
  GOOGLE_STORAGE,
  AZURE_STORAGE,
  host('Amazon Web Services', {
    header: headers('server: awselb[^\\n]*', 'x-amzn-requestid:', 'x-amz-apigw-id:'),
    cookie: /^AWS(?:ALB|ELB)/,
    alias: under('amazonaws.com', 'elasticbeanstalk.com', 'awsapprunner.com', 'amplifyapp.com'),
  }),
  host('Azure App Service', {
    cookie: /^ARRAffinity/,
    alias: under('azurewebsites.net'),
    unclaimed: /404 Web Site not found|Error 404 - Web app not found/,
  }),
  host('Microsoft Azure', {
    alias: under(
      'cloudapp.azure.com',
      'cloudapp.net',
      'trafficmanager.net',
      'azure-api.net',
      'azurestaticapps.net',
    ),
  }),
  host('Google Cloud', {
    header: headers('server: Google Frontend', 'via: 1\\.1 google', 'x-cloud-trace-context:'),
    alias: under('googleusercontent.com', 'googlehosted.com', 'appspot.com', 'run.app', 'web.app'),
  }),
  host('GitHub Pages', {
    header: headers('server: GitHub\\.com'),
    alias: under('github.io'),
    unclaimed: /There isn(?:'|&#39;)t a GitHub Pages site here/,
  }),
  host('Heroku', {
    header: headers('server: Heroku', 'via: [\\d.]+ (?:vegur|heroku-router)'),
    alias: under('herokuapp.com', 'herokudns.com'),
    unclaimed: /error-pages\/no-such-app|<title>No such app/,
  }),
  host('Netlify', {
    header: headers('server: Netlify', 'x-nf-request-id:'),
    alias: under('netlify.app', 'netlify.com'),
  }),
  host('Vercel', {
    header: headers('server: Vercel', 'x-vercel-id:'),
    alias: under('vercel.app', 'vercel-dns.com'),
    unclaimed: /DEPLOYMENT_NOT_FOUND/,
  }),
  host('Pantheon', {
    header: headers('x-pantheon-[\\w-]+:'),
    alias: under('pantheonsite.io'),
    unclaimed: /404 (?:error |- )unknown site/i,
  }),
  host('Shopify', {
    header: headers('x-shopid:', 'powered-by: Shopify'),
    alias: under('myshopify.com'),
    unclaimed: /Sorry, this shop is currently unavailable/,
  }),
  host('Surge', {
    header: headers('server: Surge'),
    alias: under('surge.sh'),
    unclaimed: /project not found/,
  }),
  host('Bitbucket', { alias: under('bitbucket.io'), unclaimed: /Repository not found/ }),
  host('Fly.io', { header: headers('server: Fly/[^\\n]*', 'fly-request-id:'), alias: under('fly.dev') }),
  host('Render', { header: headers('rndr-id:', 'x-render-origin-server:'), alias: under('onrender.com') }),
  host('DigitalOcean', {
    header: headers('x-do-app-origin:'),
    alias: under('ondigitalocean.app', 'digitaloceanspaces.com'),
  }),
  host('WP Engine', {
    header: headers('x-powered-by: WP Engine'),
    alias: under('wpengine.com', 'wpeproxy.com'),
  }),
  host('Hetzner', { alias: under('your-server.de') }),
  host('Linode', { alias: under('linodeusercontent.com', 'linodeobjects.com') }),
];

/** The providers behind a chain of names, each with the name that shows it. */
export function providersOf(names: readonly string[]): Map<Provider, string> {
  const found = new Map<Provider, string>();
  for (const name of names) {
    const provider = PROVIDERS.find(({ alias }) => alias?.test(name));
    if (provider && !found.has(provider)) found.set(provider, name);
  }
  return found;
}
