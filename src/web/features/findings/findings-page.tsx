import type { ReactNode } from 'react';
import { OPEN_STATUSES } from '../../../core/shared/contracts/index.js';
import { Page } from '../../components/page.js';
import { useProject } from '../projects/current-project.js';
import { DownloadReport } from '../reports/download-report.js';
import { LatestScan } from './no-findings.js';
import { ProjectFindings } from './project-findings.js';

export default function FindingsPage(): ReactNode {
  const { project } = useProject();
  const actions = !project.is_empty && <DownloadReport of={{ project: project.id }} />;
  return (
    <Page title="Findings" description={<LatestScan />} actions={actions}>
      <ProjectFindings key={project.id} statuses={OPEN_STATUSES} failureTitle="Could not load the findings" />
    </Page>
  );
}
