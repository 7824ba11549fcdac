import { namesIfWidened } from '../../dns/discover-name.js';
import { domainsOf } from '../../engine/domains.js';
import type { Step } from '../../engine/step.js';
import { searchTask } from './search-task.js';

export const githubRecon: Step = {
  id: 'github_recon',
  tasks: [searchTask],
  needs: [],
  produces: namesIfWidened,
  ignoresSignIn: true,
  looksUpNames: true,
  nothingToDo: 'No target is a domain name',

  start(_targets, work) {
    for (const domain of domainsOf(work.plan).roots) {
      if (!work.scope.excludesHost(domain)) work.enqueue(searchTask, { domain, word: null });
    }
  },
};
