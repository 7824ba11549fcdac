import type { Step } from '../../engine/step.js';
import { authenticationTask, nothingWasFound } from './authentication-task.js';
import { descriptionTask } from './description-task.js';
import { introspectionTask } from './introspection-task.js';

export const apiSecurity: Step = {
  id: 'api_security',
  tasks: [authenticationTask, introspectionTask, descriptionTask],
  needs: ['api_endpoint_discovery'],
  consumes: () => ['secured_operation', 'served_description', 'graphql_service'],
  overallGap: nothingWasFound,
  testsApplication: true,
  nothingToDo: 'No GraphQL service was found, and no operation that declares authentication (see --openapi)',

  start() {},

  onLead(lead, work) {
    if (!work.plan.steps.includes('api_security')) return;
    if (lead.kind === 'secured_operation') work.enqueue(authenticationTask, lead.data);
    else if (lead.kind === 'graphql_service') work.enqueue(introspectionTask, lead.data);
    else if (lead.kind === 'served_description') work.enqueue(descriptionTask, lead.data);
  },
};
