import { destinationOf, hostOf, originOf } from '../../../platform/net/host.js';
import type { Subdomain } from '../../../shared/contracts/observations.js';
import { aliasTask } from '../../dns/alias-task.js';
import { domainOf } from '../../dns/look-up.js';
import type { Step, StepContext } from '../../engine/step.js';
import { hasDnsNames, namesTask } from '../../technologies/names-task.js';
import { noteSigns, noteTask } from '../../technologies/note-task.js';
import { PROVIDERS, providersOf } from '../../technologies/providers.js';
import { signsIn } from '../../technologies/recognise.js';
import { signatureTask } from '../../templates/signature-task.js';
import { bucketTask } from './bucket-task.js';
import { bucketsNamedIn, bucketsOf } from './buckets.js';
import { orchestratorsTask } from './orchestrators-task.js';
import { unclaimedTask } from './unclaimed-task.js';

const providerTask = noteTask('cloud_security');
const danglingTask: typeof aliasTask = { ...aliasTask, id: 'cloud_security.alias', step: 'cloud_security' };
const dnsNamesTask = namesTask('cloud_security', danglingTask);
const dockerTask = signatureTask('cloud_security', 'docker');

export const cloudSecurity: Step = {
  id: 'cloud_security',
  tasks: [providerTask, dnsNamesTask, danglingTask, bucketTask, unclaimedTask, dockerTask, orchestratorsTask],
  needs: ['web_crawl'],
  needsOnlySites: true,
  produces: () => ['technology'],
  consumes: () => ['subdomain', 'port', 'page'],
  nothingToDo: 'No web service or domain name was found',

  start(targets, work) {
    for (const target of targets) if (target.kind !== 'range') examineHost(target.host, work);
  },

  onObservation({ kind, data }, work) {
    if (kind === 'subdomain') examineName(data, work);
    if (kind !== 'port') return;
    examineHost(data.host, work);
    if (data.service === 'http' || data.service === 'https')
      examineOrigin(originOf(data.service, data.host, data.port), work);
  },

  onLead(lead, work) {
    if (lead.kind !== 'page') return;
    const page = lead.data;
    noteSigns(signsIn(page, PROVIDERS), page, providerTask, work);
    examineOrigin(page.url.origin, work);
    for (const bucket of bucketsOf(page)) work.enqueue(bucketTask, { ...bucket, foundOn: page.url.href });
  },
};

function examineHost(host: string, work: StepContext): void {
  if (hasDnsNames(host, work.plan)) work.enqueue(dnsNamesTask, { host });
}

/** The crawl leads to the names that are in scope. The others go to the gate, which lists them as not tested. */
function examineName({ name, addresses, aliases = [] }: Subdomain, work: StepContext): void {
  const providers = [...providersOf(aliases).keys()];
  if (providers.length > 0) examineHost(name, work);
  if (addresses.length === 0 || work.scope.coversHost(name) || !providers.some(({ unclaimed }) => unclaimed))
    return;
  const scheme = work.scope.check(destinationOf(new URL(`https://${name}`))) ? 'http' : 'https';
  work.enqueue(unclaimedTask, { origin: `${scheme}://${name}` });
}

function examineOrigin(origin: string, work: StepContext): void {
  // A bucket's own host is its provider's server, and the bucket's task covers it.
  if (bucketsNamedIn(origin).length > 0) return;
  work.enqueue(dockerTask, { origin });
  work.enqueue(orchestratorsTask, { origin });
  if (domainOf(hostOf(origin))) work.enqueue(unclaimedTask, { origin });
}
