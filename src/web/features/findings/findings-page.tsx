import type { ReactNode } from 'react';
import { OPEN_STATUSES } from '../../../core/shared/contracts/index.js';
import { ProjectFindings } from './project-findings.js';

export default function FindingsPage(): ReactNode {
  return (
    <ProjectFindings title="Findings" statuses={OPEN_STATUSES} failureTitle="Could not load the findings" />
  );
}
