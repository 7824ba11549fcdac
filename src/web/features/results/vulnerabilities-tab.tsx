import { CircleHelp, SearchCheck } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { useSearchParams } from 'react-router-dom';
import type { FindingRow, ScanOverview } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { useDecisions, withDecisions } from '../findings/decisions.js';
import { applyFilter, type Filter, filterIn } from '../findings/filter.js';
import { FindingsBrowser } from '../findings/findings-browser.js';
import { isConclusive } from './outcome.js';

/** The findings that pass the URL's filters. */
export function useFiltered(
  findings: readonly FindingRow[],
  usual?: Partial<Filter>,
): { rows: FindingRow[]; total: number; filter: Filter } {
  const [query] = useSearchParams();
  const decisions = useDecisions();
  return useMemo(() => {
    const filter = filterIn(query, usual);
    const rows = applyFilter(withDecisions(findings, decisions), filter);
    return { rows, total: rows.length, filter };
  }, [findings, decisions, query, usual]);
}

function NoVulnerabilities({ overview }: { overview: ScanOverview }): ReactNode {
  const look = isConclusive(overview)
    ? {
        icon: SearchCheck,
        title: 'No vulnerabilities were found',
        text: 'That holds for the steps that ran, in the places that they reached.',
      }
    : {
        icon: CircleHelp,
        title: 'No findings, but not a clean result',
        text: 'This scan has not tested all that it should.',
      };
  return (
    <ui.EmptyState {...look}>
      <ui.ButtonLink to={`/results/${overview.scan.id}?tab=coverage`} replace>
        See what was tested
      </ui.ButtonLink>
    </ui.EmptyState>
  );
}

interface VulnerabilitiesTabProps {
  overview: ScanOverview;
  canChange: boolean;
}

export function VulnerabilitiesTab({ overview, canChange }: VulnerabilitiesTabProps): ReactNode {
  return (
    <FindingsBrowser
      {...useFiltered(overview.findings)}
      scanId={overview.scan.id}
      showsChange
      canRetest={canChange}
      empty={<NoVulnerabilities overview={overview} />}
    />
  );
}
