import type { Step } from '../../engine/step.js';
import { searchedDomains } from './domains.js';
import { searchTask } from './search-task.js';

export const githubRecon: Step = {
  id: 'github_recon',
  tasks: [searchTask],
  needs: [],
  follows: () => [],
  nothingToDo: 'No target is a domain name',

  start(_targets, work) {
    for (const domain of searchedDomains(work.plan)) {
      if (!work.scope.excludesHost(domain)) work.enqueue(searchTask, { domain, word: null });
    }
  },
};
