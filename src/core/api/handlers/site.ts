import { chooseProject } from '../../access/projects/access.js';
import { tierIn } from '../../access/projects/team-seats.js';
import { cursorOf, standingOf } from '../../features/changes/list.js';
import { siteOf } from '../../features/content/site.js';
import { canSendMail } from '../../platform/external/mail.js';
import { readSettings } from '../../platform/settings/settings.js';
import { versionOf } from '../../platform/store/migrate.js';
import { STEP_CATALOGUE, STEP_IDS } from '../../shared/catalogue/steps.js';
import { tierAllows } from '../../shared/catalogue/tiers.js';
import { ParapetError } from '../../shared/support/errors.js';
import { VERSION } from '../../shared/support/version.js';
import { mustEnrol } from '../availability.js';
import type { Handlers } from '../context.js';
import { openApiDocument } from '../openapi.js';

export const handlers: Handlers<'site'> = {
  async getHealth({ store }) {
    await versionOf(store.db).catch(() =>
      Promise.reject(
        new ParapetError('The database does not answer. Check its server, and try again.', 'unavailable'),
      ),
    );
    return { status: 'ok', version: VERSION };
  },

  getOpenApi: async (context) => openApiDocument((await siteOf(context)).url),

  async getSite(context) {
    const { db } = context.store;
    const changes_cursor = context.actor ? cursorOf(await standingOf(db, context.actor)) : null;
    const { name, allowsSignUp, allowsTierChanges } = await siteOf(context);
    const settings = await readSettings(db);
    return {
      version: VERSION,
      name,
      maintenance_mode: settings.maintenance_mode,
      must_enrol: await mustEnrol(db, settings, context.actor),
      default_scan_depth: settings.default_scan_depth,
      is_signed_in: context.actor !== undefined,
      can_refresh: context.refreshToken !== undefined,
      registration_enabled: allowsSignUp && !settings.maintenance_mode,
      tier_changes_enabled: allowsTierChanges || context.actor?.role === 'admin',
      sends_mail: await canSendMail(db),
      password_min_length: settings.password_min_length,
      changes_cursor,
    };
  },

  async listSteps({ store: { db }, actor }, { project }) {
    const tier =
      project === undefined
        ? actor.tier
        : await tierIn(db, actor, (await chooseProject(db, actor, project, 'read')).id);
    return {
      tier,
      needs_allow_list: actor.role !== 'admin' && (await readSettings(db)).allow_list.length === 0,
      steps: STEP_IDS.map((id) => ({
        id,
        ...STEP_CATALOGUE[id],
        locked: !tierAllows(tier, STEP_CATALOGUE[id].tierRequired),
      })),
    };
  },
};
