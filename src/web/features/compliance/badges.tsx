import type { ReactNode } from 'react';
import {
  type CallName,
  COMPLIANCE_STATUS_NAMES,
  type Framework,
  type FrameworkStatus,
  type Requirement,
  type RequirementStatus,
} from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';

export const COMPLIANCE_CALLS: CallName[] = [
  'getCompliance',
  'getComplianceSettings',
  'listComplianceNotices',
  'listSnapshots',
];

const STATUS_TONES: Record<RequirementStatus | FrameworkStatus, ui.Tone> = {
  compliant: 'success',
  partial: 'medium',
  'in-progress': 'medium',
  'non-compliant': 'danger',
  'not-applicable': 'neutral',
  'not-assessed': 'neutral',
};

export const SCORE_COLOURS: Record<FrameworkStatus, string> = {
  compliant: 'var(--pp-success)',
  partial: 'var(--pp-medium-mark)',
  'non-compliant': 'var(--pp-critical-mark)',
  'not-assessed': 'var(--pp-info-mark)',
};

export function ComplianceBadge({ status }: { status: keyof typeof STATUS_TONES }): ReactNode {
  return <ui.Badge tone={STATUS_TONES[status]}>{COMPLIANCE_STATUS_NAMES[status]}</ui.Badge>;
}

/** A summary framework has no requirements of its own, and shows those of the frameworks that it covers. */
export function requirementsOf({ id, summarises }: Framework, all: readonly Framework[]): Requirement[] {
  return all
    .filter((each) => each.id === id || summarises.includes(each.id))
    .flatMap(({ requirements }) => requirements);
}
