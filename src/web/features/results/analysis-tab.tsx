import { Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import { analysisOf, type ScanEntry, type ScanOverview } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { DownloadReport } from '../reports/download-report.js';
import { NoAnalysis } from './no-analysis.js';
import { Recommendations } from './recommendations.js';

interface AnalysisTabProps {
  scan: ScanEntry;
  overview: ScanOverview;
  canChange: boolean;
}

export function AnalysisTab({ scan, overview, canChange }: AnalysisTabProps): ReactNode {
  const analysis = analysisOf(overview);
  if (!analysis) return <NoAnalysis scan={scan} overview={overview} canChange={canChange} />;
  const { written_by, overall_risk_score, caveat, scores } = analysis;
  const figureOf = (text: string): string => (caveat && scores.length === 0 ? 'Unknown' : text);
  const figures = {
    'Risk Score': figureOf(`${overall_risk_score.toFixed(1)} / 10`),
    Critical: figureOf(formatNumber(analysis.critical_vulnerabilities)),
    High: figureOf(formatNumber(analysis.high_vulnerabilities)),
  };
  return (
    <div className="flex flex-col gap-4">
      <div className="grid grid-cols-1 gap-4 lg:grid-cols-[minmax(0,1fr)_21rem]">
        <ui.Card
          title="Executive Summary"
          description="From the findings as they stand today."
          actions={<DownloadReport of={{ scan_id: scan.id }} />}
        >
          <dl className="mb-4 flex flex-wrap gap-x-10 gap-y-2">
            {Object.entries(figures).map(([name, value]) => (
              <div key={name}>
                <dt className="text-muted text-xs">{name}</dt>
                <dd className="font-semibold text-xl tabular-nums">{value}</dd>
              </div>
            ))}
          </dl>
          <p className="wrap-anywhere whitespace-pre-wrap text-sm">{analysis.executive_summary}</p>
          <p className="mt-3 flex flex-wrap items-center gap-x-2 gap-y-1 text-muted text-xs">
            {written_by && (
              <ui.Badge tone="accent" icon={Sparkles}>
                Written by a language model
              </ui.Badge>
            )}
            {written_by
              ? `${written_by} wrote the summary and the descriptions. The scores and the steps come from rules.`
              : 'Written by rules, without a language model.'}
          </p>
        </ui.Card>
        <ui.Card title="How it is scored">
          <ui.SeverityDonut counts={analysis.counts} unit="open" />
          <p className="mt-4 text-muted text-xs">{analysis.explanation}</p>
        </ui.Card>
      </div>
      <Recommendations
        scan={scan}
        recommendations={analysis.recommendations}
        findings={overview.findings}
        canChange={canChange}
      />
    </div>
  );
}
