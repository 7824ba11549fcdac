import { domainOf } from '../../dns/look-up.js';
import { domainsOf } from '../../engine/domains.js';
import type { Step, StepContext } from '../../engine/step.js';
import { productNamed } from '../../intel/products.js';
import { FIREWALLS } from '../../technologies/firewalls.js';
import { librariesIn } from '../../technologies/libraries.js';
import { namedIn } from '../../technologies/named.js';
import { hasDnsNames, namesTask } from '../../technologies/names-task.js';
import { noteSigns, noteTask } from '../../technologies/note-task.js';
import { PROVIDERS } from '../../technologies/providers.js';
import { signsIn, tellingText } from '../../technologies/recognise.js';
import type { Sign } from '../../technologies/signature.js';
import { SOFTWARE } from '../../technologies/software.js';
import { signsOn } from '../../technologies/version-signs.js';
import type { Page } from '../../web/pages/page.js';
import { nameServersTask, zonesAround } from './name-servers-task.js';
import { transferTask } from './transfer-task.js';
import { virtualHostsTask } from './virtual-hosts-task.js';

const SIGNATURES = [...SOFTWARE, ...PROVIDERS, ...FIREWALLS];
/** The zones to ask a name server for that the port scan finds. */
const ZONES = { topic: 'zones of the targets', limit: 20 };

const technologyTask = noteTask('advanced_recon');
const dnsNamesTask = namesTask('advanced_recon');

export const advancedRecon: Step = {
  id: 'advanced_recon',
  tasks: [technologyTask, virtualHostsTask, nameServersTask, transferTask, dnsNamesTask],
  needs: ['web_crawl'],
  needsOnlySites: true,
  produces: () => ['technology', 'subdomain'],
  consumes: () => ['port', 'page'],
  nothingToDo: 'No web service, zone or live host was found',

  start(targets, work) {
    const hosts = targets.flatMap((target) => (target.kind === 'range' ? [] : [target.host]));
    for (const host of hosts) if (hasDnsNames(host, work.plan)) work.enqueue(dnsNamesTask, { host });
    for (const name of [...domainsOf(work.plan).roots, ...hosts].filter(domainOf)) {
      work.enqueue(nameServersTask, { name });
      for (const key of zonesAround(name).reverse())
        work.notes.write({ topic: ZONES.topic, key, value: '' }, ZONES.limit);
    }
  },

  onObservation({ kind, data }, work) {
    if (kind !== 'port') return;
    const { host, port, service, tls } = data;
    if (hasDnsNames(host, work.plan)) work.enqueue(dnsNamesTask, { host });
    if (service !== 'dns' || tls) return;
    for (const zone of work.notes.on(ZONES.topic).keys()) work.enqueue(transferTask, { host, port, zone });
  },

  onLead(lead, work) {
    if (lead.kind !== 'page') return;
    noteTechnologies(lead.data, work);
    if (lead.data.context.isStart) work.enqueue(virtualHostsTask, { origin: lead.data.url.origin });
  },
};

function noteTechnologies(page: Page, work: StepContext): void {
  const signs = [
    ...namedIn(page, tellingText(page)),
    ...signsIn(page, SIGNATURES),
    // That step reads the scripts themselves, and knows better than their names.
    ...(work.plan.steps.includes('js_scan') ? [] : librariesIn(page)),
  ];
  // vuln_scan reports these itself, and with the packager that the rest of the response names.
  const taken = work.plan.steps.includes('vuln_scan') ? signsOn(page) : [];
  const isTaken = ({ name, version }: Sign): boolean =>
    version !== null && productNamed(name) !== undefined && taken.some(({ text }) => text.includes(version));
  noteSigns(
    signs.filter((sign) => !isTaken(sign)),
    page,
    technologyTask,
    work,
  );
}
