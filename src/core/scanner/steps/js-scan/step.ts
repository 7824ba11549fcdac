import type { Step, StepContext } from '../../engine/step.js';
import { decodeBody } from '../../web/extract/index.js';
import { inlineScriptsOf } from '../../web/extract/inline-scripts.js';
import type { Page } from '../../web/pages/page.js';
import { resolveUrl } from '../../web/pages/resolve-url.js';
import { SharedResponses } from '../../web/probing/shared-responses.js';
import { fileTask } from './file-task.js';
import { inlineTask } from './inline-task.js';
import { enqueueLinked, linkedTask } from './linked-task.js';
import { scriptTask } from './script-task.js';
import { sideFileTask } from './side-file-task.js';
import { entriesOf } from './user-files.js';

const MAX_REMEMBERED = 100_000;

/** The inline scripts that a unit of the scan has been given, by origin and digest. */
const ASSIGNED = 'assigned scripts';

export const jsScan: Step = {
  id: 'js_scan',
  tasks: [scriptTask, inlineTask, sideFileTask, fileTask, linkedTask],
  needs: ['web_crawl'],
  produces: () => ['link', 'request_template'],
  consumes: () => ['page'],
  givesLeads: true,
  testsApplication: true,
  nothingToDo: 'No script was found',

  vet(plan) {
    for (const file of plan.scriptFiles) entriesOf(file);
    return [];
  },

  start(_targets, work) {
    for (const { name } of work.plan.scriptFiles) work.enqueue(fileTask, { name });
  },

  onLead(lead, work) {
    if (lead.kind !== 'page') return;
    const page = lead.data;
    if (page.kind === 'html') {
      enqueueInline(page, work);
      enqueueLinked(page, work);
    }
    if (page.kind === 'script' && page.isSuccess) {
      const setting = { page: page.context.foundOn ?? page.url.href, depth: page.context.depth ?? 0 };
      work.enqueue(scriptTask, { url: page.url.href, setting });
    }
  },
};

function enqueueInline(page: Page, work: StepContext): void {
  const { url, status, document } = page;
  if (!/<script/i.test(page.text)) return;
  const assigned = work.notes.on(ASSIGNED);
  const digests = inlineScriptsOf(decodeBody(page.response)).scripts.map(({ digest }) => digest);
  const elsewhere = digests.filter((digest) => assigned.has(url.origin + digest));
  if (elsewhere.length === digests.length) return;
  for (const digest of digests)
    work.notes.write({ topic: ASSIGNED, key: url.origin + digest, value: '' }, MAX_REMEMBERED);
  SharedResponses.of(work).keep(url.href, page.response);
  const base = resolveUrl(document.base ?? '', url) ?? url;
  work.enqueue(inlineTask, {
    url: url.href,
    status,
    elsewhere,
    setting: { page: base.href, depth: page.context.depth ?? 0 },
  });
}
