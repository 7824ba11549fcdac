import { type ReactNode, useEffect, useMemo } from 'react';
import type { FindingStatus, ListedFinding } from '../../../core/shared/contracts/index.js';
import { usePagedCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { pageIn, useQueryString } from '../../support/query.js';
import { useProject } from '../projects/current-project.js';
import { DownloadReport, EditReport } from '../reports/download-report.js';
import { useDecisions, withDecisions } from './decisions.js';
import { EXACT_FILTERS, filterIn, passesTriaged } from './filter.js';
import { FindingsBrowser, type FindingsBrowserProps } from './findings-browser.js';
import { LatestScan, NoFindings } from './no-findings.js';
import { ProjectFilters } from './project-filters.js';

const PER_PAGE = 100;

interface ProjectFindingsProps
  extends Pick<FindingsBrowserProps<ListedFinding>, 'columnsOf' | 'layout' | 'noMatchTitle'> {
  /** The statuses shown until the user chooses. By default, all. */
  statuses?: readonly FindingStatus[];
  searchesFullText?: boolean;
  failureTitle: string;
  title: string;
  actions?: ReactNode;
  /** Shown above the list. */
  children?: ReactNode;
}

/** A page of the current project's findings, filtered and paged by the server. */
export function ProjectFindings({
  statuses = [],
  searchesFullText,
  failureTitle,
  title,
  actions,
  children,
  ...display
}: ProjectFindingsProps): ReactNode {
  const { project } = useProject();
  const [query, change] = useQueryString();
  const filter = filterIn(query, { status: [...statuses] });
  const { status, severity, sort, order } = filter;
  const narrowing = {
    ...Object.fromEntries(EXACT_FILTERS.map((name) => [name, query.get(name) || undefined])),
    status,
    severity,
    search: filter.search || undefined,
    full_text: searchesFullText,
    overdue: query.get('overdue') === 'true' || undefined,
  };
  const list = usePagedCall('listFindings', {
    ...narrowing,
    sort,
    order,
    project: project.id,
    page: pageIn(query),
    limit: PER_PAGE,
  });
  const data = list.isSuccess ? list.data : undefined;
  const isCounted = data && !list.isPlaceholderData;
  const decisions = useDecisions();
  const rows = useMemo(
    () => withDecisions(data?.findings ?? [], decisions).filter((row) => passesTriaged(filter, row)),
    [data, decisions, query],
  );
  const total = data ? data.total - (data.findings.length - rows.length) : 0;
  // A page that was cleared is about to be filled from the others.
  const isLoaded = rows.length > 0 || (isCounted && total === 0);
  const page = isCounted ? data.page : pageIn(query);
  useEffect(() => {
    if (page !== pageIn(query)) change({ page: String(page) });
  }, [page]);
  const buttons = (
    <>
      {actions}
      {!project.is_empty && project.can_change && <EditReport />}
      {!project.is_empty && <DownloadReport of={{ project: project.id }} />}
    </>
  );
  return (
    <ui.Page title={title} description={<LatestScan />} actions={buttons}>
      {children}
      <FindingsBrowser
        key={project.id}
        {...display}
        rows={rows}
        page={page}
        total={data && total}
        matching={isCounted ? { project: project.id, filter: narrowing, at_most: total } : undefined}
        filter={filter}
        canRetest={project.can_change}
        moreFilters={<ProjectFilters />}
        placeholder={
          isLoaded ? undefined : list.isError ? (
            <ui.ErrorState title={failureTitle} error={list.error} onRetry={() => list.refetch()} />
          ) : (
            <ui.SkeletonRows rows={8} />
          )
        }
        empty={<NoFindings showsAll={status.length === 0} />}
        footer={data && <ui.Pager {...data} total={total} />}
      />
    </ui.Page>
  );
}
