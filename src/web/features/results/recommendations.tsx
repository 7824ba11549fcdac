import { CircleCheck, FlaskConical, Wrench } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { FindingRow, Recommendation, ScanEntry } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { FixDialog } from '../retest/fix-dialog.js';
import { PocDialog } from '../retest/poc-dialog.js';
import { useFirst } from './show-more.js';

type Dialog = 'poc' | 'fix';

interface RecommendationsProps {
  scan: ScanEntry;
  recommendations: Recommendation[];
  findings: FindingRow[];
  canChange: boolean;
}

export function Recommendations({
  scan,
  recommendations,
  findings,
  canChange,
}: RecommendationsProps): ReactNode {
  const [shown, more] = useFirst(recommendations);
  const [opened, setOpened] = useState<{ dialog: Dialog; recommendation: Recommendation }>();
  const [tried, setTried] = useState<Recommendation[]>([]);
  const verified = useMemo(
    () => new Set(findings.filter((each) => each.verified).map(({ id }) => id)),
    [findings],
  );
  // The analysis drops what is fixed. A recommendation verified here stays visible, below the others.
  const fixed = tried.filter((each) => each.findings.every((id) => verified.has(id)));
  const open = (dialog: Dialog, recommendation: Recommendation): void => {
    setOpened({ dialog, recommendation });
    setTried([...tried.filter(({ title }) => title !== recommendation.title), recommendation]);
  };
  const close = (): void => setOpened(undefined);

  return (
    <>
      <ui.Card flush title="Recommendations" description="One fix each, the most urgent first.">
        {shown.length + fixed.length === 0 && <ui.EmptyState title="No open finding called for a fix" />}
        <ol className="divide-y">
          {[...shown, ...fixed].map((recommendation) => {
            const { rank, title, action, place, description, severity } = recommendation;
            const isFixed = fixed.includes(recommendation);
            return (
              <li
                key={isFixed ? title : rank}
                className="flex flex-wrap items-start gap-x-3 gap-y-2 p-4 text-sm"
              >
                <span className="w-5 pt-px text-muted tabular-nums">{!isFixed && rank}</span>
                <div className="wrap-anywhere min-w-0 flex-1 basis-60">
                  <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
                    <h3 className="font-semibold">{action}</h3>
                    <ui.SeverityBadge severity={severity} />
                    {isFixed && (
                      <ui.Badge tone="success" icon={CircleCheck}>
                        Fixed
                      </ui.Badge>
                    )}
                  </div>
                  <p className="mt-0.5 font-mono text-muted text-xs">{place}</p>
                  <p className="mt-1.5 text-muted">
                    {description}{' '}
                    <ui.TextLink to={`/results/${scan.id}?finding=${recommendation.findings[0]}`}>
                      Details
                    </ui.TextLink>
                  </p>
                </div>
                <div className="ml-8 flex gap-2">
                  {canChange && !isFixed && (
                    <ui.Button size="sm" icon={FlaskConical} onClick={() => open('poc', recommendation)}>
                      PoC
                    </ui.Button>
                  )}
                  <ui.Button
                    size="sm"
                    icon={Wrench}
                    disabled={isFixed}
                    onClick={() => open('fix', recommendation)}
                  >
                    Fix Issue
                  </ui.Button>
                </div>
              </li>
            );
          })}
        </ol>
      </ui.Card>
      {more}
      {opened?.dialog === 'poc' && opened.recommendation.findings[0] && (
        <PocDialog project={scan.project_id} findingId={opened.recommendation.findings[0]} onClose={close} />
      )}
      {opened?.dialog === 'fix' && (
        <FixDialog
          recommendation={opened.recommendation}
          findings={opened.recommendation.findings}
          canRetest={canChange}
          onClose={close}
        />
      )}
    </>
  );
}
