import type { Step } from '../../../engine/step.js';
import { enqueueInputs, inputTask } from '../../http/input-task.js';
import { commandInjection } from './command.js';
import { pathTraversal } from './path-traversal.js';
import { PAUSES_AT_ONCE } from './pause-turns.js';
import { sqlInjection } from './sql.js';
import { templateInjection } from './template.js';
import { timedCommandInjection, timedSqlInjection } from './timing.js';

const timingTask = inputTask({
  id: 'vuln_scan.timing',
  step: 'vuln_scan',
  checks: [timedSqlInjection, timedCommandInjection],
  perHost: PAUSES_AT_ONCE,
});

const injectionTask = inputTask({
  id: 'vuln_scan.injection',
  step: 'vuln_scan',
  checks: [sqlInjection, pathTraversal, templateInjection, commandInjection],
  afterwards(input, found, unit) {
    const isSettled = found.includes(sqlInjection.id) || found.includes(commandInjection.id);
    if (!isSettled) unit.enqueue(timingTask, input);
  },
});

export const injection: Required<Pick<Step, 'tasks' | 'onLead'>> = {
  tasks: [injectionTask, timingTask],
  onLead: (lead, work) => enqueueInputs(injectionTask, lead, work),
};
