import type { Step } from '../../engine/step.js';
import { OPERATION_SOURCES } from '../http/input-task.js';
import { exposures } from './exposures/index.js';
import { injection } from './injection/index.js';

export const vulnScan: Step = {
  id: 'vuln_scan',
  tasks: [...injection.tasks, ...exposures.tasks],
  needs: ['web_crawl', 'api_endpoint_discovery'],
  follows: () => OPERATION_SOURCES,
  nothingToDo: 'No web service was found',
  vet: exposures.vet,
  start() {},
  onLead(lead, work) {
    injection.onLead(lead, work);
    exposures.onLead?.(lead, work);
  },
};
