import { ArrowLeft, ArrowUpDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router-dom';
import { plural } from '../../../core/shared/catalogue/units.js';
import { isGap, type ScanEntry, type ScanOverview } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { formatDateTime, sentenceCase } from '../../support/format.js';
import { DownloadReport, EditReport } from '../reports/download-report.js';
import { nameOfScan } from '../scans/names.js';
import { ScanMenu } from '../scans/scan-menu.js';
import { useScanProject } from '../scans/use-scan-project.js';
import { servicesOf } from './outcome.js';
import { OverviewTiles } from './overview-tiles.js';
import { StatusNotice, WithheldNotice } from './status-notice.js';
import { VulnerabilitiesTab } from './vulnerabilities-tab.js';

const AccessTab = ui.onDemand(async () => (await import('./access-tab.js')).AccessTab);
const AnalysisTab = ui.onDemand(async () => (await import('./analysis-tab.js')).AnalysisTab);
const ChangesTab = ui.onDemand(async () => (await import('./changes-tab.js')).ChangesTab);
const CoverageTab = ui.onDemand(async () => (await import('./coverage-tab.js')).CoverageTab);
const PortsTab = ui.onDemand(async () => (await import('./surface-tabs.js')).PortsTab);
const ServicesTab = ui.onDemand(async () => (await import('./surface-tabs.js')).ServicesTab);
const SiteTab = ui.onDemand(async () => (await import('./site/site-tab.js')).SiteTab);
const SubdomainsTab = ui.onDemand(async () => (await import('./subdomains-tab.js')).SubdomainsTab);
const UrlsTab = ui.onDemand(async () => (await import('./surface-tabs.js')).UrlsTab);
const TlsTab = ui.onDemand(async () => (await import('./tls-tab.js')).TlsTab);
const WithheldTab = ui.onDemand(async () => (await import('./withheld-tab.js')).WithheldTab);

export function Results({ scan, overview }: { scan: ScanEntry; overview: ScanOverview }): ReactNode {
  const navigate = useNavigate();
  const { canChange } = useScanProject(scan);
  const har = ui.useDownload('getScanHar');
  const shared = { scan, overview, canChange };
  // A zero would read as "none", where it may mean "not looked for".
  const count = ({ length }: readonly unknown[]): number | undefined => length || undefined;
  const tabs: ui.Tab[] = [
    {
      id: 'vulnerabilities',
      label: 'Vulnerabilities',
      count: count(overview.findings),
      content: <VulnerabilitiesTab {...shared} />,
    },
    { id: 'ports', label: 'Ports', count: count(overview.ports), content: <PortsTab {...shared} /> },
    {
      id: 'services',
      label: 'Services',
      count: count(servicesOf(overview)),
      content: <ServicesTab {...shared} />,
    },
    { id: 'analysis', label: 'AI Analysis', content: <AnalysisTab {...shared} /> },
    { id: 'changes', label: 'Changes', content: <ChangesTab {...shared} /> },
    {
      id: 'subdomains',
      label: 'Subdomains',
      count: count(overview.subdomains),
      content: <SubdomainsTab {...shared} />,
    },
    ...(scan.kind === 'scan' ? [{ id: 'site', label: 'Site', content: <SiteTab scan={scan} /> }] : []),
    { id: 'urls', label: 'URLs', count: count(overview.urls), content: <UrlsTab {...shared} /> },
    { id: 'tls', label: 'TLS', count: count(overview.tls), content: <TlsTab {...shared} /> },
    {
      id: 'coverage',
      label: 'Coverage',
      count: count(overview.coverage.filter(isGap)),
      content: <CoverageTab {...shared} />,
    },
  ];
  if (overview.access.length > 0)
    tabs.push({
      id: 'access',
      label: 'Access',
      count: overview.access.length,
      content: <AccessTab {...shared} />,
    });
  if (overview.withheld.length > 0) {
    tabs.push({
      id: 'withheld',
      label: 'Withheld',
      count: overview.withheld.length,
      content: <WithheldTab {...shared} />,
    });
  }
  const details = [
    `${sentenceCase(scan.kind)} ${scan.id}`,
    formatDateTime(scan.created_at),
    scan.kind !== 'import' && plural(overview.scan.requests, 'request'),
  ];
  const actions = (
    <>
      <ui.ButtonLink to={scan.kind === 'import' ? '/scanner' : `/scanner?scan=${scan.id}`} icon={ArrowLeft}>
        <span className="max-sm:sr-only">Back to Scanner</span>
      </ui.ButtonLink>
      {canChange && <EditReport scanId={scan.id} />}
      {scan.kind !== 'import' && (
        <ui.Button
          icon={ArrowUpDown}
          busy={har.isPending}
          title="Download what the scan sent, for Burp, ZAP or a browser"
          onClick={() => har.mutate({ id: scan.id })}
        >
          <span className="max-sm:sr-only">Requests (HAR)</span>
        </ui.Button>
      )}
      <DownloadReport of={{ scan_id: scan.id }} />
      {canChange && <ScanMenu scan={scan} onDeleted={() => navigate('/scans')} />}
    </>
  );
  return (
    <ui.Page
      title={nameOfScan(scan)}
      badge={<ui.ScanStatusBadge status={overview.scan.status} />}
      description={details.filter(Boolean).join(' · ')}
      actions={actions}
    >
      <StatusNotice overview={overview} />
      <WithheldNotice overview={overview} />
      <OverviewTiles overview={overview} />
      <ui.Tabs label="Results" tabs={tabs} />
    </ui.Page>
  );
}
