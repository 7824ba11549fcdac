import { GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import { FINDING_CHANGES, type Finding, type ScanEntry } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { formatDateTime } from '../../support/format.js';
import { useQueryString } from '../../support/query.js';
import { ChangeBadge } from '../findings/badges.js';
import type { Filter } from '../findings/filter.js';
import { FindingsBrowser } from '../findings/findings-browser.js';
import { nameOfScan } from '../scans/names.js';
import { useFiltered } from './vulnerabilities-tab.js';

const SCANS_OFFERED = 200;
const ONLY_CHANGED: Partial<Filter> = { change: ['new', 'reopened', 'resolved', 'not_retested'] };

interface TabProps {
  scan: ScanEntry;
  canChange: boolean;
}

function Differences({ findings, canChange }: { findings: Finding[]; canChange: boolean }): ReactNode {
  return (
    <>
      <ul aria-label="Changes" className="flex flex-wrap gap-x-5 gap-y-2">
        {FINDING_CHANGES.map((change) => (
          <li key={change} className="flex items-center gap-1.5 font-semibold tabular-nums">
            {formatNumber(findings.filter((finding) => finding.change === change).length)}{' '}
            <ChangeBadge change={change} />
          </li>
        ))}
      </ul>
      <FindingsBrowser
        {...useFiltered(findings, ONLY_CHANGED)}
        showsChange
        canRetest={canChange}
        empty={<ui.EmptyState icon={GitCompareArrows} title="No finding differs between the two" />}
      />
    </>
  );
}

function Comparison({ scan, earlier, canChange }: TabProps & { earlier: ScanEntry[] }): ReactNode {
  const [query, change] = useQueryString();
  const isAlike = ({ asset, targets }: ScanEntry): boolean =>
    asset === scan.asset && (asset !== null || targets.join() === scan.targets.join());
  const from = query.get('from') || earlier.find(isAlike)?.id;
  const diff = useCall('diffScans', { id: scan.id, from }, { enabled: from !== undefined });
  return (
    <div className="flex flex-col gap-4">
      {earlier.length > 0 && (
        <ui.Field label="Compared with" className="max-w-lg">
          <ui.Select value={from ?? ''} onChange={({ target }) => change({ from: target.value })}>
            {!from && <option value="">Choose an earlier {scan.kind}</option>}
            {earlier.map((each) => (
              <option key={each.id} value={each.id}>
                {formatDateTime(each.created_at)} · {nameOfScan(each)}
              </option>
            ))}
          </ui.Select>
        </ui.Field>
      )}
      {from ? (
        <ui.Loaded query={diff} what="the changes">
          {({ findings }) => <Differences findings={findings} canChange={canChange} />}
        </ui.Loaded>
      ) : (
        <ui.Card flush>
          <ui.EmptyState
            icon={GitCompareArrows}
            title={`No earlier ${scan.kind} of these targets`}
            text="After the next one, this tab shows what is new, what is gone and what was not tested again."
          />
        </ui.Card>
      )}
    </div>
  );
}

export function ChangesTab({ scan, canChange }: TabProps): ReactNode {
  const kind = scan.kind === 'project' ? [] : [scan.kind];
  const list = useCall('listScans', { project: [scan.project_id], kind, limit: SCANS_OFFERED });
  return (
    <ui.Loaded query={list} what="the earlier scans">
      {({ scans }) => (
        <Comparison
          scan={scan}
          canChange={canChange}
          earlier={scans.filter(({ created_at }) => created_at < scan.created_at)}
        />
      )}
    </ui.Loaded>
  );
}
