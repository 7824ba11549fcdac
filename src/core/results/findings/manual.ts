import { type Database, now } from '../../platform/store/sql.js';
import { fingerprintOf } from '../../scanner/places/fingerprint.js';
import { MANUAL_SOURCE, type ReportedFlaw } from '../../shared/contracts/finding.js';
import { type ManualFinding, manualFindingSchema } from '../../shared/contracts/triage.js';
import { Redactor } from '../../shared/redaction/redact.js';
import { ParapetError } from '../../shared/support/errors.js';
import { newId } from '../../shared/support/text.js';
import { validate } from '../../shared/support/validate.js';
import { attach, type Upload } from './attachments.js';
import { resultListeners } from './listeners.js';
import { recordPlaces, recordSightings } from './sightings.js';

/** Records a flaw that a person found, and gives its id. One that was resolved and is recorded again reopens. */
export function addManualFinding(
  db: Database,
  projectId: string,
  input: ManualFinding,
  { actor, uploads = [] }: { actor: string; uploads?: readonly Upload[] },
): Promise<string> {
  const flaw = flawOf(validate(manualFindingSchema, input, 'finding'));
  return db.transaction().execute(async (trx) => {
    const id = newId();
    const seen = { projectId, scanId: null, source: MANUAL_SOURCE, actor, at: now(), mode: 'live' } as const;
    const recorded = (await recordSightings(trx, seen, [{ id, flaw }])).get(flaw.fingerprint);
    if (!recorded || recorded.change === 'unchanged') {
      throw new ParapetError(
        `The project has this finding already, as ${recorded?.findingId}. Change it with "parapet findings set".`,
      );
    }
    await recordPlaces(trx, [{ sighting_id: id, place: flaw.location }]);
    await attach(trx, recorded.findingId, uploads, actor);
    await resultListeners().findingsChanged(trx, projectId);
    return recorded.findingId;
  });
}

function flawOf(given: ManualFinding): ReportedFlaw {
  const location = given.location.replace(/^https?:/i, (scheme) => scheme.toLowerCase());
  const words = given.title
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\d]+/gu) ?? [given.title];
  const check = `${MANUAL_SOURCE}:${words.join('-')}`;
  const parameter = given.parameter ?? null;
  const redactor = new Redactor();
  return {
    fingerprint: fingerprintOf(check, location, parameter),
    check,
    step: null,
    title: given.title,
    description: redactor.message(given.description ?? '', 'request'),
    severity: given.severity,
    confidence: given.confidence ?? 'confirmed',
    location: redactor.text(location),
    asset: null,
    parameter,
    component: null,
    cwe: given.cwe ?? [],
    cve: given.cve ?? [],
    cvss: given.cvss ?? null,
    cvss_vector: null,
    exploit_available: false,
    evidence: {
      summary: redactor.message(given.evidence ?? 'Recorded by hand', 'request'),
      exchanges: [],
      command: null,
    },
    remediation: given.remediation ?? '',
    references: [],
  };
}
