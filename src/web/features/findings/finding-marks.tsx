import type { ReactNode } from 'react';
import type { FindingDetail } from '../../../core/shared/contracts/index.js';
import { Badge } from '../../components/badge.js';
import { SeverityBadge } from '../../components/severity.js';
import { sentenceCase } from '../../support/format.js';
import { ChangeBadge, StatusBadge } from './badges.js';

/** The badges under a finding's title. They keep their room while it loads. */
export function FindingMarks({
  finding,
  showsChange,
}: {
  finding: FindingDetail | undefined;
  showsChange?: boolean;
}): ReactNode {
  return (
    <span className="mt-1.5 flex min-h-5.5 flex-wrap gap-1.5">
      {finding && (
        <>
          <SeverityBadge severity={finding.severity} />
          <StatusBadge {...finding} />
          {showsChange && <ChangeBadge change={finding.change} />}
          <Badge>{sentenceCase(finding.confidence)}</Badge>
          {finding.exploit_available && <Badge tone="danger">Exploit known</Badge>}
        </>
      )}
    </span>
  );
}
