import type { Step, StepContext } from '../../engine/step.js';
import { isUrl } from '../../places/location.js';
import { namedIn } from '../../technologies/named.js';
import { signsIn, tellingText } from '../../technologies/recognise.js';
import { SOFTWARE } from '../../technologies/software.js';
import { userTemplatesOf } from '../../templates/catalogue.js';
import { addOnsIn } from '../../templates/feed/fit.js';
import { noticesOf } from '../../templates/format/read-templates.js';
import { hasRecords } from '../../templates/run/dns-run.js';
import { protocolOf } from '../../templates/signature.js';
import { targetFolderOf } from '../../web/pages/folders.js';
import type { Page } from '../../web/pages/page.js';
import { dnsTemplatesTask } from './dns-templates-task.js';
import { exposuresTask } from './exposures-task.js';
import { feedTemplatesTask, noteSoftware } from './feed-templates-task.js';

/** Signatures and templates, at the root of every origin that the crawl meets and in each target's folder. */
export const exposures: Required<Pick<Step, 'tasks' | 'vet' | 'start' | 'onObservation' | 'onLead'>> = {
  tasks: [exposuresTask, feedTemplatesTask, dnsTemplatesTask],

  vet(plan) {
    const { signatures, skipped } = userTemplatesOf(plan);
    return plan.templates.length > 0 ? noticesOf(signatures.length, skipped) : [];
  },

  start(targets, work) {
    for (const target of targets) if (target.kind !== 'range') askAbout(target.host, work);
  },

  onObservation({ kind, data }, work) {
    if (kind === 'subdomain' && work.scope.coversHost(data.name)) askAbout(data.name, work);
    if (kind === 'technology' && usesFeed(work) && isUrl(data.place))
      noteSoftware(new URL(data.place).origin, data.name, work);
  },

  onLead(lead, work) {
    if (lead.kind !== 'page') return;
    const folders = [`${lead.data.url.origin}/`, targetFolderOf(lead.data) ?? []].flat();
    for (const folder of folders) work.enqueue(exposuresTask, { folder });
    if (!usesFeed(work)) return;
    for (const folder of folders) work.enqueue(feedTemplatesTask, { folder });
    noteSoftwareOn(lead.data, work);
  },
};

function usesFeed({ plan }: StepContext): boolean {
  return plan.communityTemplates !== 'none';
}

function askAbout(host: string, work: StepContext): void {
  const hasTemplates =
    usesFeed(work) || userTemplatesOf(work.plan).signatures.some((one) => protocolOf(one) === 'dns');
  if (hasTemplates && hasRecords(host, work.plan)) work.enqueue(dnsTemplatesTask, { host });
}

/** The step that lists technologies may not have been chosen. */
function noteSoftwareOn(page: Page, work: StepContext): void {
  const { origin, pathname } = page.url;
  for (const { url } of page.links)
    for (const name of url.origin === origin ? addOnsIn(url.pathname) : []) noteSoftware(origin, name, work);
  const [folder] = /^\/[^/]+\//.exec(pathname) ?? [];
  for (const { name, category } of [...namedIn(page, tellingText(page)), ...signsIn(page, SOFTWARE)]) {
    const isNew = noteSoftware(origin, name, work);
    // An application that first shows below the start, as a blog may, has its own paths there.
    if (isNew && folder && !page.context.isStart && (category === 'cms' || category === 'application'))
      work.enqueue(feedTemplatesTask, { folder: origin + folder, application: name });
  }
}
