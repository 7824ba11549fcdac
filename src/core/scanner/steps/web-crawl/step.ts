import { originOf } from '../../../platform/net/host.js';
import { formatTarget } from '../../../platform/net/target.js';
import { MEBIBYTE } from '../../../shared/catalogue/units.js';
import { namesIfWidened } from '../../dns/discover-name.js';
import { isFurtherHost } from '../../dns/name.js';
import type { Plan } from '../../engine/plan.js';
import type { Step } from '../../engine/step.js';
import { hasScripts } from '../../web/browser/rendered-pages.js';
import { scriptCacheOf } from '../../web/browser/script-cache.js';
import { whyNoBrowser } from '../../web/browser/tab.js';
import { mostlyBlocked } from '../../web/crawl/block-page.js';
import { visitOf } from '../../web/crawl/visit.js';
import type { Page } from '../../web/pages/page.js';
import { followArchive } from './archived.js';
import { fetchTask } from './fetch-task.js';
import { enqueueDoubtfulOrigins, originTask } from './origin-task.js';
import { render, renderTask } from './render/task.js';
import { schemeTask } from './scheme-task.js';

export const webCrawl: Step = {
  id: 'web_crawl',
  tasks: [fetchTask, schemeTask, renderTask, originTask],
  needs: ['port_scan'],
  produces: (plan) => ['url', 'page', 'route', 'request_template', ...namesIfWidened(plan)],
  consumes: (plan) => ['link', 'page', 'port', 'url', 'archived_url', ...namesIfWidened(plan)],
  afterwards: enqueueDoubtfulOrigins,
  overallGap: mostlyBlocked,
  givesLeads: true,
  testsApplication: true,
  isCrawl: true,
  nothingToDo: 'No web service was found',

  start(targets, work) {
    for (const target of targets.filter((candidate) => candidate.kind === 'url')) {
      const { scheme, host, port, path } = target;
      if (scheme) work.enqueue(fetchTask, visitOf(formatTarget(target), 'start'));
      else work.enqueue(schemeTask, { host, port, path, isGuess: false });
    }
  },

  onLead({ kind, data }, work) {
    if (kind === 'link') work.enqueue(fetchTask, data);
    if (kind === 'page' && isWorthKeeping(data, work.plan)) scriptCacheOf(work).keep(data.response);
    if (kind === 'page' && hasScripts(data)) render(data, work);
  },

  onObservation(observation, work) {
    followArchive(observation, work);
    const { kind, data } = observation;
    if (kind === 'port' && (data.service === 'http' || data.service === 'https')) {
      work.enqueue(fetchTask, visitOf(`${originOf(data.service, data.host, data.port)}/`, 'start'));
    } else if (kind === 'subdomain' && !work.plan.steps.includes('port_scan') && isFurtherHost(data, work)) {
      work.enqueue(schemeTask, { host: data.name, port: null, path: '/', isGuess: true });
    }
  },
};

/** For the browser, and for the analysis of scripts, which can fetch a huge one again. */
function isWorthKeeping({ kind, response }: Page, plan: Plan): boolean {
  if (!whyNoBrowser(plan)) return kind === 'script' || kind === 'css';
  return kind === 'script' && response.body.length <= MEBIBYTE;
}
