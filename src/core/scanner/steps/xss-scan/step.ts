import type { Lead, Step, StepContext } from '../../engine/step.js';
import { hasScripts } from '../../web/browser/rendered-pages.js';
import { enqueueInsertionPoints } from '../../web/probing/input-task.js';
import { insertionPointsOf } from '../../web/requests/insertion-points.js';
import { formShapeOf, isWrite, requestTemplateSchema } from '../../web/requests/request-template.js';
import { pageSampleOf } from '../../web/site-map/site-map.js';
import { domEchoTask } from './dom-echo-task.js';
import { domXssTask, enqueuePage } from './dom-task.js';
import { guessedCallbackOf } from './jsonp.js';
import { ambientReflectedTask, contentTask, reflectedTask } from './reflected-tasks.js';
import { storedEscapeTask, storedSearchTask } from './stored-tasks.js';

const MAX_KEPT = { templates: 200, pages: 500 };
/** What a mere read leaves stored, such as recent searches, shows near the start of a site. */
const PAGES_AFTER_READS = 60;
const SITES_THAT_MAY_STORE = 'sites that may store';

export const xssScan: Step = {
  id: 'xss_scan',
  tasks: [
    reflectedTask,
    ambientReflectedTask,
    contentTask,
    storedSearchTask,
    storedEscapeTask,
    domXssTask,
    domEchoTask,
  ],
  needs: ['web_crawl', 'api_endpoint_discovery'],
  // What other active steps submit would overwrite the stored markers.
  consumes: () => ['request_template', 'page', 'route', 'stored_value'],
  testsApplication: true,
  nothingToDo: 'No input was found',
  start() {},

  onLead(lead, work) {
    enqueueInsertionPoints(reflectedTask, lead, work);
    ambientReflectedTask.onLead(lead, work);
    if (lead.kind === 'page' && hasScripts(lead.data)) enqueuePage(lead.data, work);
    const callback = lead.kind === 'page' && guessedCallbackOf(lead.data, work);
    if (callback) work.enqueue(reflectedTask, callback);
    // A plain anchor shows the same page.
    if (lead.kind === 'route' && !/#[^/?=!]*$/.test(lead.data)) work.enqueue(domXssTask, { url: lead.data });
    if (work.plan.submitsForms) remember(lead, work);
  },

  afterwards(work) {
    for (const origin of work.notes.on(SITES_THAT_MAY_STORE).keys()) {
      const noted = (what: string): string[] => [...work.notes.on(`${what} of ${origin}`).values()];
      const templates = [...noted('writes'), ...noted('reads')].map((json) =>
        requestTemplateSchema.parse(JSON.parse(json)),
      );
      work.enqueue(storedSearchTask, {
        origin,
        operations: templates,
        pages: noted('pages').slice(0, noted('writes').length > 0 ? undefined : PAGES_AFTER_READS),
      });
    }
  },
};

/** Keeps one page and one request template of each shape. */
function remember({ kind, data }: Lead, { notes }: StepContext): void {
  // A page that is still empty counts too: it may be the list that shows what is stored.
  if (kind === 'page' && data.kind === 'html' && data.isSuccess) {
    const { url } = data;
    notes.write(
      { topic: `pages of ${url.origin}`, key: pageSampleOf(url, { notes }).pageType, value: url.href },
      MAX_KEPT.pages,
    );
  } else if (kind === 'request_template') {
    const { origin } = new URL(data.url);
    const key = [
      data.method,
      formShapeOf(data),
      ...(isWrite(data) ? [] : insertionPointsOf(data).map(({ name }) => name)),
    ].join(' ');
    notes.write({ topic: SITES_THAT_MAY_STORE, key: origin, value: '' }, Infinity);
    const topic = `${isWrite(data) ? 'writes' : 'reads'} of ${origin}`;
    notes.write({ topic, key, value: JSON.stringify(data) }, MAX_KEPT.templates);
  }
}
