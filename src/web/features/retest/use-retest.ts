import { useEffect, useEffectEvent, useState } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import type { Finding, Verdict } from '../../../core/shared/contracts/index.js';
import { call } from '../../api/client.js';
import { followScan } from '../../api/follow-scan.js';
import { FINDING_CALLS, useRefresh } from '../../api/hooks.js';
import { useSubmission } from '../../api/use-submission.js';
import { messageOf } from '../../support/errors.js';

export interface StartedRetest {
  project: string;
  findings: string[];
  scans: string[];
}

export type RetestState =
  | { phase: 'idle' }
  | { phase: 'running'; progress: string }
  | { phase: 'failed'; message: string }
  | { phase: 'done'; verdict: Verdict; findings: Finding[] };

export async function startRetest(findings: string[]): Promise<StartedRetest> {
  const started = await call('startRetest', { findings });
  return {
    project: started.project_id,
    findings: started.findings,
    scans: started.scans.map(({ id }) => id),
  };
}

/** The verdict is "fixed" only if every finding is fixed. */
function verdictOf(findings: Finding[]): Verdict {
  const verdicts = findings.map(({ retest }) => retest?.verdict);
  if (verdicts.includes('still_there')) return 'still_there';
  return verdicts.length > 0 && verdicts.every((verdict) => verdict === 'fixed') ? 'fixed' : 'cannot_tell';
}

interface RetestOptions {
  start: () => Promise<StartedRetest>;
  startsAtOnce: boolean;
  onVerdict?: (verdict: Verdict, findings: Finding[]) => void;
}

/** Runs a retest to its verdicts. It continues after its dialog closes, so that the lists are still refreshed. */
export function useRetest({ start, startsAtOnce, onVerdict }: RetestOptions): [RetestState, () => void] {
  const refresh = useRefresh();
  const [state, setState] = useState<RetestState>({ phase: 'idle' });

  async function run(): Promise<void> {
    const report = (progress: string): void => setState({ phase: 'running', progress });
    try {
      report('Starting');
      const started = await start();
      for (const id of started.scans) {
        report('Waiting in the queue');
        await followScan(id, {
          signal: new AbortController().signal,
          onConnection: (connection) =>
            connection === 'lost' && report('Failed to fetch scan status. Trying again'),
          onUpdate: (update) => {
            if (update.type === 'progress' && update.elapsed_ms > 0)
              report(`Testing: ${plural(update.requests, 'request')} sent`);
          },
        });
      }
      const { findings } = await call('getRetestReport', started);
      const verdict = verdictOf(findings);
      setState({ phase: 'done', verdict, findings });
      onVerdict?.(verdict, findings);
      void refresh(...FINDING_CALLS);
    } catch (error) {
      setState({ phase: 'failed', message: messageOf(error) });
    }
  }

  const { mutate } = useSubmission({ mutationFn: run });
  const begin = useEffectEvent(() => {
    if (startsAtOnce) mutate();
  });
  useEffect(() => begin(), []);
  return [state, () => mutate()];
}
