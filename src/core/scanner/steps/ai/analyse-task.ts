import * as z from 'zod';
import { ExternalError } from '../../../platform/external/errors.js';
import type { LanguageModel } from '../../../platform/external/language-model.js';
import type { Analysis } from '../../../shared/contracts/analysis.js';
import type { Report } from '../../../shared/contracts/report.js';
import { messageOf } from '../../../shared/support/errors.js';
import { analyse } from '../../analysis/analyse.js';
import { narrate } from '../../analysis/narrative/narrate.js';
import { isWork } from '../../engine/outcomes.js';
import type { Task, Unit } from '../../engine/step.js';
import type { CheckCatalogue } from '../../fixes/guidance.js';

export const NOTHING_TO_ANALYSE = 'No other step tested anything, so there is nothing to analyse';

/** Kept back from --max-time, so that waiting for prose does not cut the scan short. */
const SECONDS_TO_FINISH = 2;

export const analyseTask = (checks: CheckCatalogue): Task<null> => ({
  id: 'ai.analyse',
  step: 'ai',
  input: z.null(),
  checks: [],
  concurrency: { total: 1, perHost: 1 },
  describe: () => ({ host: '', place: 'All targets' }),

  async run(_, unit) {
    const report = await unit.results();
    // A score of 0 would read as clean, and this step's work would make a failed scan a partial one.
    if (!report.coverage.some((coverage) => coverage.step !== 'ai' && isWork(coverage))) {
      return unit.cover({ status: 'skipped', reason: NOTHING_TO_ANALYSE });
    }

    const analysis = analyse(report, checks);
    const model = unit.plan.languageModel !== 'off' && unit.plan.languageModel;
    unit.observe({
      kind: 'analysis',
      data: model ? await reworded(analysis, report, model, checks, unit) : analysis,
    });
  },
});

/** On any error, the rule-based text is kept. */
async function reworded(
  analysis: Analysis,
  report: Report,
  model: LanguageModel,
  checks: CheckCatalogue,
  unit: Unit,
): Promise<Analysis> {
  const { plan, redactor, signal } = unit;
  try {
    const secondsLeft = Math.floor((unit.endsAt - performance.now()) / 1000) - SECONDS_TO_FINISH;
    const timeoutSeconds = Math.min(model.timeoutSeconds, secondsLeft);
    if (timeoutSeconds <= 0) throw new ExternalError('--max-time leaves no time for the language model');
    return await narrate(analysis, report, {
      model: { ...model, timeoutSeconds },
      policy: plan,
      redactor,
      checks,
      signal,
    });
  } catch (error) {
    unit.notice(`${messageOf(error).replace(/\.$/, '')}. The analysis keeps its rule-based text.`);
    return analysis;
  }
}
