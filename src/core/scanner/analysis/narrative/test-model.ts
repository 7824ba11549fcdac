import { ExternalError } from '../../../platform/external/errors.js';
import { configuredModel, describeModel } from '../../../platform/external/language-model.js';
import { readSettings } from '../../../platform/settings/settings.js';
import type { Database } from '../../../platform/store/sql.js';
import type { ResponseOf } from '../../../shared/contracts/api/index.js';
import { NEVER_ABORTS } from '../../../shared/support/abort.js';
import { ParapetError } from '../../../shared/support/errors.js';
import { tryModel } from './narrate.js';

export async function testModel(
  db: Database,
  signal: AbortSignal = NEVER_ABORTS,
): Promise<ResponseOf<'testModel'>> {
  try {
    const model = await configuredModel(db);
    if (!model) return { ok: false, message: 'No language model is set up.' };
    const policy = { isOffline: false, allowRestricted: (await readSettings(db)).allow_restricted };
    await tryModel({ model, policy, signal });
    return { ok: true, message: `${describeModel(model)} answered.` };
  } catch (error) {
    if (!(error instanceof ExternalError || error instanceof ParapetError)) throw error;
    return { ok: false, message: error.message };
  }
}
