import { configuredModel, describeModel, isHosted } from '../../platform/external/language-model.js';
import type { Database } from '../../platform/store/sql.js';
import type { Plan } from '../../scanner/engine/plan.js';
import { ParapetError } from '../../shared/support/errors.js';

/** The plan with the currently configured language model. Invalid settings do not stop a scan. */
export async function withLanguageModel(db: Database, plan: Plan): Promise<Plan> {
  if (plan.languageModel === 'off' || !plan.steps.includes('ai')) return plan;
  const without = (reason: string): Plan => ({
    ...plan,
    languageModel: null,
    notices: [...plan.notices, `No language model is used. ${reason}`],
  });
  try {
    const model = await configuredModel(db);
    if (model && plan.isOffline && isHosted(model))
      return without(`--offline rules out ${describeModel(model)}.`);
    return { ...plan, languageModel: model };
  } catch (error) {
    if (!(error instanceof ParapetError)) throw error;
    return without(error.message);
  }
}
