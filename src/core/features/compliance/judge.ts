import {
  type Attestation,
  COMPLIANCE_STATUS_NAMES,
  type Requirement,
  type RequirementStatus,
} from '../../shared/contracts/compliance.js';
import { plural } from '../../shared/support/text.js';
import type { Control } from './frameworks/index.js';
import { type GapTally, totalOf } from './gaps.js';

/** All evidence on one requirement. */
export interface RequirementEvidence {
  control: Control;
  gaps: readonly GapTally[];
  attestation: Attestation | null;
  hasSupport: boolean;
  /** Recent scans tested the requirement on every target that they tried. */
  isCovered: boolean;
  today: string;
}

type Judgement = Pick<Requirement, 'status' | 'reason'>;

/** Findings outrank attestations, and attestations outrank clean scans. */
export function judge({
  control,
  gaps,
  attestation,
  hasSupport,
  isCovered,
  today,
}: RequirementEvidence): Judgement {
  const valid = attestation && attestation.valid_until >= today ? attestation : null;
  const lapse = attestation && !valid ? ` The attestation ran out on ${attestation.valid_until}.` : '';
  const judged = (status: RequirementStatus, reason: string): Judgement => ({
    status,
    reason: reason + lapse,
  });

  const unresolved = gaps.filter(({ status }) => status !== 'resolved');
  if (unresolved.length > 0) {
    const overruled =
      valid && valid.status !== 'non-compliant' ? ' An attestation does not outrank that.' : '';
    return judged('non-compliant', describeUnresolved(unresolved) + overruled);
  }

  // Where no check can test a fix, an attestation made after the fix is the best evidence available.
  const unproven = gaps.filter(({ resolvedAt }) => !(resolvedAt && valid && valid.at >= resolvedAt));
  if (unproven.length > 0 && valid?.status !== 'non-compliant') {
    const cure = unproven.some(({ resolvedAt }) => resolvedAt === null)
      ? 'A retest has yet to show the fix.'
      : 'No check can test that, so it needs a new attestation.';
    return judged('in-progress', `${plural(totalOf(unproven), 'finding')} marked resolved by hand. ${cure}`);
  }

  if (valid) {
    const word = COMPLIANCE_STATUS_NAMES[valid.status].toLowerCase();
    return judged(valid.status, `Attested as ${word} by ${valid.by}, until ${valid.valid_until}.`);
  }
  if (control.isShownByScans && isCovered)
    return judged('compliant', 'Recent, complete scans found nothing of medium severity or above.');
  if (hasSupport)
    return judged('in-progress', 'Recent evidence supports part of it. The rest needs an attestation.');
  return judged(
    'not-assessed',
    control.topics.length > 0 ? 'There is no recent evidence.' : 'It needs an attestation.',
  );
}

function describeUnresolved(gaps: readonly GapTally[]): string {
  const accepted = totalOf(gaps.filter(({ status }) => status === 'accepted'));
  const overdue = totalOf(gaps.filter(({ isOverdue }) => isOverdue));
  const shares = [accepted > 0 && `${accepted} accepted`, overdue > 0 && `${overdue} overdue`].filter(
    Boolean,
  );
  const detail = shares.length > 0 ? ` (${shares.join(', ')})` : '';
  return `${plural(totalOf(gaps), 'unresolved finding')} of medium severity or above${detail}.`;
}
