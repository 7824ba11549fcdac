import type { Step } from '../../engine/step.js';
import { ambientTask } from '../../web/probing/ambient-task.js';
import { enqueueInsertionPoints, inputTask } from '../../web/probing/input-task.js';
import { LATE_CALL_TASK, patiently } from './checks/called-back.js';
import { commandInjection } from './checks/command.js';
import { seemsFetched } from './checks/fetched-url.js';
import { PAUSES_AT_ONCE } from './checks/pause-turns.js';
import { CALLBACK_CHECKS, INPUT_CHECKS, TIMING_CHECKS } from './checks/registry.js';
import { sqlInjection } from './checks/sql.js';
import { timedCommandInjection } from './checks/timing.js';
import { takesXml } from './checks/xxe.js';

const timingTask = inputTask({
  id: 'vuln_scan.timing',
  step: 'vuln_scan',
  checks: TIMING_CHECKS,
  perHost: PAUSES_AT_ONCE,
  priority: 'late',
});

const commandTimingTask = inputTask({
  id: 'vuln_scan.command-timing',
  step: 'vuln_scan',
  checks: [timedCommandInjection],
  perHost: PAUSES_AT_ONCE,
  priority: 'late',
});

/** Its units mostly wait. */
const waitingTask = (id: string) =>
  inputTask({
    id,
    step: 'vuln_scan',
    checks: CALLBACK_CHECKS.map(patiently),
    perHost: 32,
    priority: 'normal',
  });
const slowCallTask = waitingTask('vuln_scan.slow-call');
const lateCallTask = waitingTask(LATE_CALL_TASK);

const injectionTask = inputTask({
  id: 'vuln_scan.injection',
  step: 'vuln_scan',
  checks: INPUT_CHECKS,
  triesOtherMethod: true,
  afterwards(input, found, unit) {
    const mayCallLater = seemsFetched(input) || takesXml(input);
    if (mayCallLater && found.length === 0 && !unit.onlyChecks) unit.enqueue(slowCallTask, input);
    if (found.includes(commandInjection.id)) return;
    // Each probe of a file's name leaves a file.
    if (input.in === 'file') return;
    // A value that reaches SQL may reach a shell as well, or by way of one.
    unit.enqueue(found.includes(sqlInjection.id) ? commandTimingTask : timingTask, input);
  },
});

const ambientInjectionTask = ambientTask(injectionTask, { findsBlindFlaws: true });

export const injection: Required<Pick<Step, 'tasks' | 'onLead'>> = {
  tasks: [injectionTask, ambientInjectionTask, timingTask, commandTimingTask, slowCallTask, lateCallTask],
  onLead(lead, work) {
    enqueueInsertionPoints(injectionTask, lead, work);
    ambientInjectionTask.onLead(lead, work);
  },
};
