import { Image } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  countWithheld,
  isActive,
  type ScanOverview,
  type ScanStatus,
  SIGN_IN_SCREENSHOT,
} from '../../../core/shared/contracts/index.js';
import { download } from '../../api/client.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { toastError } from '../../support/toast.js';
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
      <ui.Alert tone="warning" title={TITLES[scan.status]}>
        These are its results so far. <ui.TextLink to={`/scanner?scan=${scan.id}`}>Watch it</ui.TextLink>
      </ui.Alert>
    );
  }
  const sentences = [scan.reason?.replace(/\.?$/, '.'), risk ? risk.caveat : 'Nothing was tested.'];
  return (
    <ui.Alert tone={scan.status === 'failed' ? 'danger' : 'warning'} title={TITLES[scan.status]}>
      {sentences.filter(Boolean).join(' ')}{' '}
      <ui.TextLink to={`/results/${scan.id}?tab=coverage`} replace>
        What was not tested, and why
      </ui.TextLink>
      {scan.reason_code === 'sign-in-failed' && <SignInScreenshot id={scan.id} />}
    </ui.Alert>
  );
}

function SignInScreenshot({ id }: { id: string }): ReactNode {
  const { data } = useCall('listScanFiles', { id });
  if (!data?.files.includes(SIGN_IN_SCREENSHOT)) return null;
  const save = (): Promise<unknown> =>
    download('getScanFile', { id, name: SIGN_IN_SCREENSHOT }).catch((error) =>
      toastError('Download Failed', error),
    );
  return (
    <ui.Button size="sm" icon={Image} className="mt-2 flex" onClick={save}>
      Download the screenshot
    </ui.Button>
  );
}

export function WithheldNotice({
  overview: { scan, withheld_summary: summary },
}: {
  overview: ScanOverview;
}): ReactNode {
  if (!summary) return null;
  return (
    <ui.Alert tone="warning" title={countWithheld(summary.count)}>
      {summary.allowable > 0 &&
        'To test some, tick them under Withheld, or start a scan with Writes set under Advanced. '}
      <ui.TextLink to={`/results/${scan.id}?tab=withheld`} replace>
        See what was withheld
      </ui.TextLink>
    </ui.Alert>
  );
}
