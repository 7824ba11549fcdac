import type { Step } from '../../engine/step.js';
import { exposures } from './exposures.js';
import { injection } from './injection.js';
import { versions } from './versions/index.js';

export const vulnScan: Step = {
  id: 'vuln_scan',
  tasks: [...injection.tasks, ...exposures.tasks, ...versions.tasks],
  needs: ['web_crawl', 'api_endpoint_discovery'],
  produces: () => ['stored_value'],
  consumes: () => ['request_template', 'page', 'port', 'technology', 'subdomain'],
  testsApplication: true,
  nothingToDo: 'No web service was found',
  vet: exposures.vet,
  start: exposures.start,
  onObservation(observation, work) {
    exposures.onObservation(observation, work);
    versions.onObservation(observation, work);
  },
  onLead(lead, work) {
    injection.onLead(lead, work);
    exposures.onLead(lead, work);
    versions.onLead(lead, work);
  },
};
