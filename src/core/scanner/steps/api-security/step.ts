import type { Step } from '../../engine/step.js';
import { replayTask } from './access/replay-task.js';
import { comparesIdentities, noteApi, notedOrigins, noteTemplate, noteUrl } from './access/seeds.js';
import { surveyTask } from './access/survey-task.js';
import { authenticationTask, nothingWasFound } from './authentication-task.js';
import { descriptionTask } from './description-task.js';
import { introspectionTask } from './introspection-task.js';

export const apiSecurity: Step = {
  id: 'api_security',
  tasks: [authenticationTask, introspectionTask, descriptionTask, surveyTask, replayTask],
  needs: ['api_endpoint_discovery'],
  consumes: (plan) => [
    'secured_operation',
    'served_description',
    'graphql_service',
    ...(comparesIdentities(plan) ? (['url', 'request_template', 'described_api'] as const) : []),
  ],
  overallGap: nothingWasFound,
  testsApplication: true,
  nothingToDo: 'No GraphQL service was found, and no operation that declares authentication (see --openapi)',

  start() {},

  onLead(lead, work) {
    if (!work.plan.steps.includes('api_security')) return;
    if (lead.kind === 'secured_operation') work.enqueue(authenticationTask, lead.data);
    else if (lead.kind === 'graphql_service') work.enqueue(introspectionTask, lead.data);
    else if (lead.kind === 'served_description') work.enqueue(descriptionTask, lead.data);
    else if (lead.kind === 'request_template') noteTemplate(lead.data, work);
    else if (lead.kind === 'described_api') noteApi(lead.data.operations, work);
  },

  onObservation({ kind, data }, work) {
    if (kind === 'url') noteUrl(data, work);
  },

  afterwards(work) {
    for (const input of notedOrigins(work)) work.enqueue(surveyTask, input);
  },
};
