import type { ReactNode } from 'react';
import { Link } from 'react-router-dom';
import {
  countWithheld,
  isActive,
  type ScanOverview,
  type ScanStatus,
} from '../../../core/shared/contracts/index.js';
import { Alert } from '../../components/alert.js';
import { isConclusive } from './outcome.js';

const TITLES: Record<ScanStatus, string> = {
  pending: 'This scan is queued',
  running: 'This scan is still running',
  completed: 'These results are not the whole picture',
  partial_success: 'Not everything was tested',
  failed: 'This scan failed',
  cancelled: 'This scan was cancelled',
};

/** Says why the results are incomplete, if they are. */
export function StatusNotice({ overview }: { overview: ScanOverview }): ReactNode {
  const { scan, risk } = overview;
  if (isConclusive(overview)) return null;
  if (isActive(scan.status)) {
    return (
      <Alert tone="warning" title={TITLES[scan.status]}>
        These are its results so far.{' '}
        <Link to={`/scanner?scan=${scan.id}`} className="link">
          Watch it
        </Link>
      </Alert>
    );
  }
  const sentences = [scan.reason?.replace(/\.?$/, '.'), risk ? risk.caveat : 'Nothing was tested.'];
  return (
    <Alert tone={scan.status === 'failed' ? 'danger' : 'warning'} title={TITLES[scan.status]}>
      {sentences.filter(Boolean).join(' ')}{' '}
      <Link to={`/results/${scan.id}?tab=coverage`} replace className="link">
        What was not tested, and why
      </Link>
    </Alert>
  );
}

export function WithheldNotice({
  overview: { scan, withheld_summary: summary },
}: {
  overview: ScanOverview;
}): ReactNode {
  if (!summary) return null;
  return (
    <Alert tone="warning" title={countWithheld(summary.count)}>
      {summary.allowable > 0 &&
        'To test some, tick them under Withheld, or start a scan with Writes set under Advanced. '}
      <Link to={`/results/${scan.id}?tab=withheld`} replace className="link">
        See what was withheld
      </Link>
    </Alert>
  );
}
