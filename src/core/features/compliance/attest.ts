import type { Actor } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import type { RecordRow } from '../../platform/store/compliance-tables.js';
import { type Database, now, storable } from '../../platform/store/sql.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import { DAY_MS, dayOf } from '../../shared/catalogue/units.js';
import type { Attestation, RequirementChange } from '../../shared/contracts/compliance.js';
import type { Project } from '../../shared/contracts/project.js';
import { ParapetError } from '../../shared/support/errors.js';
import { newId } from '../../shared/support/text.js';
import { changeFiles } from './files.js';
import { type Control, nameOfControl } from './frameworks/index.js';
import { notify } from './notices.js';
import { reassessSoon } from './reassess.js';
import { addMonths } from './schedule.js';
import { activate, readComplianceSettings } from './settings.js';

const PLAIN_FIELDS = ['note', 'assignee', 'due_date', 'priority'] as const;

/** Records a user's changes to a requirement, all or nothing. */
export function changeRequirement(
  db: Database,
  actor: Actor,
  { project, control }: { project: Project; control: Control },
  change: RequirementChange,
): Promise<void> {
  const attestation = change.attestation && attestationOf(change.attestation, actor);
  const key = { project_id: project.id, framework: control.framework, requirement: control.id };
  const subject = `${project.name}: ${nameOfControl(control)}`;

  return db.transaction().execute(async (trx) => {
    // The no-op update locks the row, so that concurrent changes are applied in turn.
    const before = await trx
      .insertInto('compliance_records')
      .values(key)
      .onConflict((conflict) => conflict.columns(['project_id', 'framework', 'requirement']).doUpdateSet(key))
      .returningAll()
      .executeTakeFirstOrThrow();
    const changed = PLAIN_FIELDS.filter((field) => ![undefined, before[field]].includes(change[field]));
    const after: RecordRow = {
      ...before,
      ...Object.fromEntries(changed.map((field) => [field, storable(change[field] ?? null)])),
      ...(attestation !== undefined && { attestation: attestation && JSON.stringify(attestation) }),
    };
    await trx
      .updateTable('compliance_records')
      .set(after)
      .where((eb) => eb.and(key))
      .execute();

    if (after.attestation !== before.attestation) {
      const said =
        attestation && `${attestation.status} until ${attestation.valid_until}: ${attestation.statement}`;
      await audit(trx, actor, 'compliance.attest', subject, said ?? 'withdrawn');
    }
    const details = [
      ...changed.map((field) => `${field}: ${after[field] ?? 'none'}`),
      ...(await changeFiles(trx, key, change, actor.name)),
    ];
    for (const detail of details) await audit(trx, actor, 'compliance.change', subject, detail);

    if (after.assignee || after.due_date) await activate(trx, project.id, actor);
    if (after.assignee && changed.includes('assignee')) {
      const { settings } = await readComplianceSettings(trx, project.id);
      const due = after.due_date ? `, due on ${after.due_date}` : '';
      await notify(trx, project, settings, {
        key: newId(),
        kind: 'assignment',
        title: `${nameOfControl(control)} is assigned to ${after.assignee}`,
        text: `${actor.name} assigned "${control.title}"${due}.`,
        people: [after.assignee],
      });
    }
    await reassessSoon(trx, project.id);
  });
}

function attestationOf(given: NonNullable<RequirementChange['attestation']>, actor: Actor): Attestation {
  const { status, statement, valid_until = addMonths(dayOf(), 12) } = given;
  if (valid_until < dayOf())
    throw new ParapetError(
      `The attestation's last day, ${valid_until}, is in the past. Give today or a later day.`,
    );
  if (valid_until > dayOf(Date.now() + LIMITS.attestationDays * DAY_MS))
    throw new ParapetError(
      `An attestation holds for at most ${LIMITS.attestationDays} days. Give an earlier last day.`,
    );
  return { status, statement, by: actor.name, at: now(), valid_until };
}
