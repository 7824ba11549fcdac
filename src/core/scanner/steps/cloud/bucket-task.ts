import * as z from 'zod';
import { NoAddressError } from '../../../platform/net/dns.js';
import { NetError, RefusedError, refusalOf } from '../../../platform/net/errors.js';
import { destinationOf, hostOf } from '../../../platform/net/host.js';
import { type HttpResponse, headerValue } from '../../../platform/net/http-message.js';
import type { Evidence } from '../../../shared/contracts/finding.js';
import type { Bucket } from '../../../shared/contracts/observations.js';
import { ANONYMOUS } from '../../../shared/contracts/sign-in.js';
import type { Task, Unit } from '../../engine/step.js';
import { AZURE_STORAGE } from '../../technologies/providers.js';
import { evidenceOf } from '../../web/pages/evidence.js';
import { pageOf } from '../../web/pages/page.js';
import { bucketPlaceSchema, bucketsOf } from './buckets.js';
import { listableBucket, unclaimedName } from './checks/registry.js';

const FIRST_BYTES = 2048;
const MAX_BUCKETS = 500;
const LISTING = /^\s*(?:<\?xml[^>]*>\s*)?(<(?:ListBucketResult|EnumerationResults))\b/;
const ERROR_CODE = /<Error\b[^>]*>\s*<Code>(\w{1,60})</;
/** Azure answers alike for a private container and a missing one. */
const NOT_LISTABLE =
  /^(?:AccessDenied|AllAccessDisabled|AccountIsDisabled|AuthenticationRequired|AuthorizationFailure|NoAuthenticationInformation|PublicAccessNotPermitted|ResourceNotFound|ContainerNotFound|UserProjectMissing)$/;

const inputSchema = bucketPlaceSchema.extend({ foundOn: z.string() });
type Input = z.infer<typeof inputSchema>;

/** Asks a bucket for a list of one object, as an anonymous user. No object is fetched, and no name is kept. */
export const bucketTask: Task<Input> = {
  id: 'cloud_security.bucket',
  step: 'cloud_security',
  input: inputSchema,
  checks: [listableBucket.id, unclaimedName.id],
  retest: { readsRefusals: true },
  concurrency: { total: 16, perHost: 2 },
  describe: ({ url }) => ({ host: hostOf(url), place: url }),
  quotas: () => [
    {
      place: 'Further buckets',
      reason: `Only ${MAX_BUCKETS} buckets are listed`,
      limit: MAX_BUCKETS,
      countedAt: '',
    },
  ],

  async run(input, unit) {
    const { provider, name, url, foundOn, isGuess } = input;
    let access: Bucket['access'] = 'not_tested';
    try {
      access = await test(input, unit);
    } catch (error) {
      if (!(error instanceof RefusedError) || !error.denial.planned) throw error;
      unit.observe({
        kind: 'refusal',
        data: refusalOf(error.place.replace(/\?.*/, ''), error.denial, foundOn),
      });
      unit.cover({ status: 'skipped', reason: `Not tested: ${error.message}` });
    } finally {
      if (!isGuess || access === 'listable')
        unit.observe({ kind: 'bucket', data: { provider, name, url, access, found_on: foundOn } });
    }
  },
};

async function test(input: Input, unit: Unit): Promise<Bucket['access']> {
  const { provider, name, url, foundOn, isGuess } = input;
  // One bucket has many hosts.
  const cause = isGuess ? undefined : `${provider} ${name}`;
  const reportMissing = async (evidence: Evidence): Promise<'missing'> => {
    if (!unit.onlyChecks || (await isStillNamed(input, unit)))
      unit.report(unclaimedName, { location: url, cause, confidence: 'likely', evidence });
    return 'missing';
  };

  const response = await list(input, unit).catch((error: unknown) => {
    if (error instanceof NoAddressError && provider === AZURE_STORAGE.name && !isGuess) return undefined;
    throw error;
  });
  if (!response) {
    const summary = `${foundOn} refers to a storage account whose name is not in DNS`;
    const exchanges = [{ request: `${hostOf(url)} A`, response: 'No such name' }];
    return reportMissing({ summary, exchanges, command: `dig ${hostOf(url)} A` });
  }

  const root = response.status === 200 ? LISTING.exec(response.body.toString())?.[1] : undefined;
  if (root) {
    const exhibit = { response, excerpt: `${root}>, whose entries were not kept` };
    const evidence = evidenceOf(`${provider} lists ${name} to an anonymous user`, [exhibit], unit.redactor);
    unit.report(listableBucket, { location: url, cause, evidence });
    return 'listable';
  }
  const code = codeOf(response);
  if (code === 'NoSuchBucket' && !isGuess) {
    const summary = `${foundOn} refers to the bucket ${name}, which ${provider} does not have`;
    return reportMissing(evidenceOf(summary, [{ response, excerpt: `<Code>${code}</Code>` }], unit.redactor));
  }
  // A site in front of a bucket answers with its own page.
  if (NOT_LISTABLE.test(code ?? '') || (isGuess && response.status < 500 && response.status !== 429))
    return 'unlisted';
  if (code !== 'InvalidBucketName')
    throw new NetError(
      'protocol',
      `The storage answered ${response.status} ${code ?? 'with no listing and no error of its own'}`,
    );
  unit.cover({ status: 'skipped', reason: 'The provider rejects this bucket name as invalid' });
  return 'not_tested';
}

async function list({ provider, name, url, isGuess }: Input, unit: Unit): Promise<HttpResponse> {
  const ask = (at: URL): Promise<HttpResponse> =>
    unit.http.send({ url: at, as: ANONYMOUS }, { firstBytes: FIRST_BYTES });
  const listing = new URL(url);
  const isAzure = provider === AZURE_STORAGE.name;
  listing.search = isAzure ? 'restype=container&comp=list&maxresults=1' : 'max-keys=1';
  // A page may spell a bucket with http, where the scope has it with https.
  if (unit.scope.check(destinationOf(listing)) && listing.port === '') listing.protocol = 'https:';

  const response = await ask(listing);
  const region = headerValue(response, 'x-amz-bucket-region') ?? '';
  if (isGuess || ![301, 307].includes(response.status) || !/^[a-z\d-]{1,30}$/.test(region)) return response;
  return ask(
    new URL(`${listing.protocol}//${name}.s3.${region}.amazonaws.com:${listing.port}/${listing.search}`),
  );
}

function codeOf({ body }: HttpResponse): string | undefined {
  return ERROR_CODE.exec(body.toString())?.[1];
}

/** Removing the page's reference to the bucket is a fix too. */
async function isStillNamed({ provider, name, foundOn }: Input, unit: Unit): Promise<boolean> {
  const page = pageOf(await unit.http.get(new URL(foundOn)), unit);
  if (bucketsOf(page).some((bucket) => bucket.provider === provider && bucket.name === name)) return true;
  if (page.isSuccess) return false;
  throw new NetError('protocol', `The page that referred to it answers ${page.status}`);
}
