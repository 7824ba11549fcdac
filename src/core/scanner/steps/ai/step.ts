import type { Step } from '../../engine/step.js';
import type { CheckCatalogue } from '../../fixes/guidance.js';
import { analyseTask, NOTHING_TO_ANALYSE } from './analyse-task.js';

export function aiStep(checks: CheckCatalogue): Step {
  const task = analyseTask(checks);
  return {
    id: 'ai',
    tasks: [task],
    needs: [],
    isLast: true,
    nothingToDo: NOTHING_TO_ANALYSE,

    vet({ steps }) {
      if (steps.some((step) => step !== 'ai')) return [];
      return [
        'The ai step analyses what other steps find, and none was chosen. ' +
          'To analyse an earlier scan, add the step to it with "parapet scans add-steps".',
      ];
    },

    start() {},

    afterwards: (work) => work.enqueue(task, null),
  };
}
