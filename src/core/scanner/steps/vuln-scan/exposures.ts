import type { Step } from '../../engine/step.js';
import { userTemplatesOf } from '../../templates/catalogue.js';
import { noticesOf } from '../../templates/read-templates.js';
import { targetFolderOf } from '../../web/pages/folders.js';
import { exposuresTask } from './exposures-task.js';

/** Exposed files and consoles, at the root of every origin that the crawl meets and in each target's folder. */
export const exposures: Pick<Step, 'tasks' | 'vet' | 'onLead'> = {
  tasks: [exposuresTask],

  vet: (plan) => (plan.templates.length > 0 ? noticesOf(userTemplatesOf(plan)) : []),

  onLead(lead, work) {
    if (lead.kind !== 'page') return;
    work.enqueue(exposuresTask, { folder: `${lead.data.url.origin}/` });
    const folder = targetFolderOf(lead.data);
    if (folder !== undefined) work.enqueue(exposuresTask, { folder });
  },
};
