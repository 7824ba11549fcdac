import { amended } from '../../access/projects/engagement.js';
import { now } from '../../platform/store/sql.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import { formatNumber, inMebibytes, minuteOf } from '../../shared/catalogue/units.js';
import {
  type Authored,
  type DraftChanges,
  type FindingField,
  isEngagementField,
  MAX_DRAFT_LENGTHS,
  type ProjectDraft,
  type ReportField,
  tidied,
} from '../../shared/contracts/draft.js';
import type { Engagement } from '../../shared/contracts/report.js';
import { ParapetError } from '../../shared/support/errors.js';

type Replacement = Pick<DraftChanges['texts'][number], 'text' | 'replaces'>;

const MAX_CONFLICTS = 5;

/** The draft as it would be with the changes. */
export async function withChanges(
  draft: ProjectDraft,
  { texts, rewordings, omit, include }: DraftChanges,
  by: string,
): Promise<ProjectDraft> {
  // One text for many findings is kept once for each.
  assertFitsDraft(
    rewordings.reduce((sum, { findings, text }) => sum + findings.length * (text?.length ?? 0), 0),
  );
  const at = now();
  const written = <Field extends ReportField | FindingField>(
    fields: Partial<Record<Field, Authored>>,
    field: Field,
    given: string | null,
  ): Partial<Record<Field, Authored>> => {
    const { [field]: old, ...others } = fields;
    const text = bounded(field, tidied(given));
    if (text === (old?.text ?? null)) return fields;
    return { ...others, ...(text !== null && { [field]: { text, by, at } }) } as typeof fields;
  };

  let own = draft.texts;
  const details: Partial<Engagement> = {};
  for (const { field, text } of texts) {
    if (isEngagementField(field)) details[field] = tidied(text);
    else own = written(own, field, text);
  }
  const findings = new Map(Object.entries(draft.findings));
  for (const { findings: fingerprints, field, text } of rewordings) {
    for (const fingerprint of fingerprints)
      findings.set(fingerprint, written(findings.get(fingerprint) ?? {}, field, text));
  }
  return {
    texts: own,
    findings: Object.fromEntries([...findings].filter(([, fields]) => Object.keys(fields).length > 0)),
    omitted_findings: changed(draft.omitted_findings, omit?.findings, include?.findings),
    omitted_sections: changed(draft.omitted_sections, omit?.sections, include?.sections),
    engagement: await amended(draft.engagement, details),
  };
}

export function assertFitsDraft(bytes: number): void {
  if (bytes <= LIMITS.draftBytes) return;
  throw new ParapetError(
    `A project's report texts hold at most ${inMebibytes(LIMITS.draftBytes)}. Shorten some, or reword fewer findings.`,
    'too_large',
  );
}

function bounded(field: ReportField | FindingField, text: string | null): string | null {
  const max = MAX_DRAFT_LENGTHS[field];
  if (text === null || text.length <= max) return text;
  throw new ParapetError(
    `The ${field} has ${formatNumber(text.length)} characters. Shorten it to ${formatNumber(max)}.`,
  );
}

function changed<Item>(items: Item[], added: Item[] = [], removed: Item[] = []): Item[] {
  const all = new Set([...items, ...added]);
  for (const item of removed) all.delete(item);
  return [...all];
}

/** A sentence for each text that a change would replace unseen. */
export function conflictsOf(draft: ProjectDraft, { texts, rewordings }: DraftChanges, by: string): string[] {
  const check = (
    name: string,
    saved: Partial<Authored> | undefined,
    { text, replaces }: Replacement,
  ): string[] => {
    const current = saved?.text ?? null;
    const isSeen = replaces === undefined ? (saved?.by ?? by) === by : tidied(replaces) === current;
    if (isSeen || current === tidied(text)) return [];
    return saved?.by && saved.at
      ? [`${saved.by} wrote ${name} at ${minuteOf(saved.at)} UTC.`]
      : [`Someone has changed ${name} meanwhile.`];
  };
  const conflicts = [
    ...texts.flatMap(({ field, ...change }) =>
      check(
        `the report's ${field}`,
        isEngagementField(field) ? { text: draft.engagement[field] ?? undefined } : draft.texts[field],
        change,
      ),
    ),
    ...rewordings.flatMap(({ findings, field, ...change }) =>
      findings.flatMap((one) => check(`a finding's ${field}`, draft.findings[one]?.[field], change)),
    ),
  ];
  return [...new Set(conflicts)].slice(0, MAX_CONFLICTS);
}
