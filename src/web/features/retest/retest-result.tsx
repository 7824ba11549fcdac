import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import type { Finding, Verdict } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { EvidenceView } from '../evidence/evidence.js';
import type { RetestState } from './use-retest.js';

const MAX_LISTED = 50;

export const VERDICTS = {
  fixed: 'Fixed',
  still_there: 'Still there',
  cannot_tell: 'Could not tell',
} as const;

const TONES = { fixed: 'success', still_there: 'danger', cannot_tell: 'warning' } as const;

function Replay({ finding }: { finding: Finding }): ReactNode {
  const { after, verdict } = finding.retest ?? {};
  if (!after) return null;
  return (
    <details className="text-sm">
      <summary className="mb-2 text-muted hover:text-ink">What the target answered just now</summary>
      <EvidenceView evidence={after} subject={verdict === 'still_there' ? finding : undefined} />
    </details>
  );
}

function VerdictList({ findings }: { findings: Finding[] }): ReactNode {
  const isFixed = ({ retest }: Finding): number => Number(retest?.verdict === 'fixed');
  const unfixedFirst = findings.toSorted((a, b) => isFixed(a) - isFixed(b));
  return (
    <ul className="divide-y rounded-lg border text-sm">
      {unfixedFirst.slice(0, MAX_LISTED).map(({ id, title, location, retest }) => (
        <li key={id} className="wrap-anywhere flex items-start justify-between gap-3 p-3">
          <div className="min-w-0">
            <p className="font-medium">{title}</p>
            <p className="font-mono text-muted text-xs">{location}</p>
            <p className="mt-1 text-muted">{retest?.reason}</p>
          </div>
          {retest && <ui.Badge tone={TONES[retest.verdict]}>{VERDICTS[retest.verdict]}</ui.Badge>}
        </li>
      ))}
      {findings.length > MAX_LISTED && (
        <li className="p-3 text-muted">and {formatNumber(findings.length - MAX_LISTED)} more</li>
      )}
    </ul>
  );
}

interface RetestResultProps {
  state: RetestState;
  headlines: Record<Verdict, string>;
}

/** `headlines` are the dialog's own words for each verdict. */
export function RetestResult({ state, headlines }: RetestResultProps): ReactNode {
  if (state.phase === 'idle') return null;
  if (state.phase === 'failed') {
    return (
      <ui.Alert tone="danger" title="The retest could not run">
        {state.message}
      </ui.Alert>
    );
  }
  if (state.phase === 'running') {
    return (
      <p role="status" className="flex items-center gap-2.5 rounded-lg bg-subtle px-3 py-2.5 text-sm">
        <LoaderCircle className="animate-spin text-accent" />
        {state.progress}...
      </p>
    );
  }
  const { verdict, findings } = state;
  const only = findings.length === 1 ? findings[0] : undefined;
  const tally = Object.entries(VERDICTS).map(([each, label]) => {
    const count = findings.filter(({ retest }) => retest?.verdict === each).length;
    return `${formatNumber(count)} ${label.toLowerCase()}`;
  });
  return (
    <>
      <ui.Alert tone={TONES[verdict]} title={headlines[verdict]}>
        {only ? only.retest?.reason : tally.join(', ')}
      </ui.Alert>
      {only ? <Replay finding={only} /> : <VerdictList findings={findings} />}
    </>
  );
}
