import { isRecord } from '../../../shared/support/objects.js';
import { skipsCheck } from '../../engine/plan.js';
import type { Unit } from '../../engine/step.js';
import { userTemplatesOf } from '../catalogue.js';
import { COMMUNITY_TEMPLATES, FEED_KEYS } from '../feed-names.js';
import { loadTemplate } from '../format/load-template.js';
import type { Signature } from '../signature.js';
import type { IndexEntry, TemplateIndex } from './fit.js';

const NO_INDEX: TemplateIndex = { templates: [], commonPages: [] };

export async function templateIndexOf({ knowledge }: Pick<Unit, 'knowledge'>): Promise<TemplateIndex> {
  const stored = await knowledge.templates([FEED_KEYS.index]);
  return (stored.get(FEED_KEYS.index) as TemplateIndex | undefined) ?? NO_INDEX;
}

/** The feed's templates of a protocol that a unit may run. One of the user's takes the place of its namesake. */
export function wantedEntries(
  { templates }: TemplateIndex,
  protocol: IndexEntry['protocol'],
  { plan, onlyChecks }: Unit,
): IndexEntry[] {
  const own = new Set(userTemplatesOf(plan).signatures.map(({ check }) => check.id));
  return templates.filter((entry) => {
    const ids = [entry.id, ...(entry.cves ?? [])];
    if (entry.protocol !== protocol || [COMMUNITY_TEMPLATES, ...ids].some((id) => skipsCheck(plan, id)))
      return false;
    return onlyChecks ? ids.some((id) => onlyChecks.has(id)) : !own.has(entry.id);
  });
}

/** They are vetted again, since this version's rules may be stricter than those of the one that stored them. */
export async function loadEntries(entries: readonly IndexEntry[], { knowledge }: Unit): Promise<Signature[]> {
  const stored = await knowledge.templates(entries.map(({ id }) => id));
  return entries.flatMap(({ id }) => {
    const written = stored.get(id);
    const signature = isRecord(written) ? loadTemplate(written, 'feed') : undefined;
    return typeof signature === 'object' ? [signature] : [];
  });
}
