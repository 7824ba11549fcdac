import { domainsOf } from '../../engine/domains.js';
import type { Step } from '../../engine/step.js';
import { recordsTask } from './records-task.js';
import { sourceTask } from './source-task.js';
import { SOURCES } from './sources/registry.js';

export const passiveRecon: Step = {
  id: 'passive_recon',
  tasks: [recordsTask, sourceTask],
  needs: [],
  produces: () => ['subdomain', 'archived_url'],
  nothingToDo: 'No target is a domain name',

  start(_, work) {
    const { hosts, roots } = domainsOf(work.plan);
    // For the subdomain scan alone, the certificate logs are enough.
    const isChosen = work.plan.steps.includes('passive_recon');
    for (const name of isChosen ? new Set([...roots, ...hosts]) : []) work.enqueue(recordsTask, { name });
    for (const domain of roots) {
      for (const { id, holds } of SOURCES)
        if (isChosen || holds === 'certificates') work.enqueue(sourceTask, { source: id, domain });
    }
  },
};
