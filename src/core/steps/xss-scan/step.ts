import type { Plan } from '../../engine/plan.js';
import type { Lead, Step } from '../../engine/step.js';
import { enqueueInputs, inputTask, OPERATION_SOURCES } from '../http/input-task.js';
import type { Operation } from '../http/operation.js';
import { isWrite } from '../http/sender.js';
import { hasScripts } from '../web-crawl/render-task.js';
import { shapeOf } from '../web-crawl/shape.js';
import { domXssTask } from './dom-xss.js';
import { reflectedXss } from './reflected-xss.js';
import { storedEscapeTask, storedSearchTask } from './stored-xss.js';

const MOST_KEPT = { operations: 200, pages: 500 };

const reflectedTask = inputTask({ id: 'xss_scan.reflected', step: 'xss_scan', checks: [reflectedXss] });

/** One of each shape. */
interface Site {
  operations: Map<string, Operation>;
  pages: Map<string, string>;
}

const sitesByScan = new WeakMap<Plan, Map<string, Site>>();

export const xssScan: Step = {
  id: 'xss_scan',
  tasks: [reflectedTask, storedSearchTask, storedEscapeTask, domXssTask],
  needs: ['web_crawl', 'api_endpoint_discovery'],
  // The other active steps too: what they submit would overwrite the stored markers.
  follows: () => [...OPERATION_SOURCES, 'vuln_scan', 'web_security_advanced'],
  nothingToDo: 'No input was found',
  start() {},

  onLead(lead, work) {
    enqueueInputs(reflectedTask, lead, work);
    if (lead.kind === 'page' && hasScripts(lead.data)) work.enqueue(domXssTask, { url: lead.data.url.href });
    if (lead.kind === 'route') work.enqueue(domXssTask, { url: lead.data });
    if (work.plan.submitsForms) remember(lead, work.plan);
  },

  afterwards(work) {
    for (const [origin, site] of sitesByScan.get(work.plan) ?? []) {
      const operations = [...site.operations.values()];
      if (operations.length > 0)
        work.enqueue(storedSearchTask, { origin, operations, pages: [...site.pages.values()] });
    }
  },
};

function remember(lead: Lead, plan: Plan): void {
  if (lead.kind === 'page' && lead.data.isDocument) {
    const { url } = lead.data;
    const { pages } = siteOf(url, plan);
    if (pages.size < MOST_KEPT.pages && !pages.has(shapeOf(url))) pages.set(shapeOf(url), url.href);
  } else if (lead.kind === 'operation' && isWrite(lead.data) && lead.data.hazard === null) {
    const url = new URL(lead.data.url);
    const { operations } = siteOf(url, plan);
    const names =
      lead.data.body && lead.data.body.type !== 'json' ? lead.data.body.fields.map(({ name }) => name) : [];
    const key = [lead.data.method, shapeOf(url).replace(/\?.*/, ''), ...names].join(' ');
    if (operations.size < MOST_KEPT.operations && !operations.has(key)) operations.set(key, lead.data);
  }
}

function siteOf({ origin }: URL, plan: Plan): Site {
  const sites = sitesByScan.get(plan) ?? new Map<string, Site>();
  const site = sites.get(origin) ?? { operations: new Map(), pages: new Map() };
  sitesByScan.set(plan, sites.set(origin, site));
  return site;
}
