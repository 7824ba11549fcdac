import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { type FindingDetail, OPEN_STATUSES, threatFactsOf } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { sentenceCase } from '../../support/format.js';
import { FixSteps } from '../retest/fix-steps.js';
import { ActionBar } from './action-bar.js';
import type { Action } from './actions.js';
import { AssetLink } from './asset-link.js';
import { Attachments, Places, PROSE, Proof, References } from './finding-details.js';
import { handlingFacts, technicalFacts } from './finding-facts.js';
import { FindingHistory, type TimelineEvent } from './finding-history.js';

const SIGHTINGS_SHOWN = 50;

interface PanelProps {
  finding: FindingDetail;
  canRetest: boolean;
  onAction: (action: Action) => void;
}

function Overview({ finding, onAction }: PanelProps): ReactNode {
  const { description, location } = finding;
  return (
    <>
      {description && <p className={PROSE}>{description}</p>}
      <ui.Facts
        facts={{ Asset: <AssetLink finding={finding} />, Location: location, ...handlingFacts(finding) }}
      />
      <div className="flex flex-wrap gap-2">
        <ActionBar canRetest={false} onAction={onAction} />
      </div>
    </>
  );
}

function Technical({ finding }: PanelProps): ReactNode {
  return (
    <>
      <ui.CodeBlock text={finding.location} label="Copy location" />
      <ui.Facts facts={{ Confidence: sentenceCase(finding.confidence), ...technicalFacts(finding) }} />
      <Proof {...finding} />
      <Places places={finding.places} />
      <Attachments attachments={finding.attachments} />
    </>
  );
}

function Mitigation({ finding: { id, remediation, step }, canRetest, onAction }: PanelProps): ReactNode {
  const assessment = useCall('assessFinding', { id });
  return (
    <>
      <ui.Loaded query={assessment} what="the fix">
        {({ fix }) => (
          <>
            {fix && (
              <ui.Section title={fix.action}>
                {fix.stack.length > 0 && <p className="text-muted">Written for {fix.stack.join(', ')}.</p>}
                <FixSteps steps={fix.steps} />
              </ui.Section>
            )}
            {remediation && !fix?.steps.includes(remediation) && (
              <ui.Section title="The source's advice">
                <p className={PROSE}>{remediation}</p>
              </ui.Section>
            )}
            {!fix && !remediation && <p className="text-muted text-sm">This finding calls for no fix.</p>}
          </>
        )}
      </ui.Loaded>
      {canRetest && step !== null && (
        <ui.Button icon={RefreshCw} className="self-start" onClick={() => onAction('retest')}>
          Verify Fix
        </ui.Button>
      )}
    </>
  );
}

function Intelligence({ finding }: PanelProps): ReactNode {
  const { id, cve, cvss, status, threat, exploit_available } = finding;
  const assessment = useCall('assessFinding', { id });
  const { KEV, EPSS } = threatFactsOf(threat);
  const silence = cve.length > 0 ? 'Not in the data that is loaded' : 'Does not apply without a CVE';
  return (
    <ui.Loaded query={assessment} what="the assessment">
      {({ score, risk_level, explanation, difficulty }) => (
        <>
          <ui.Section
            title={`Risk score ${score.toFixed(1)} of 10${OPEN_STATUSES.includes(status) ? '' : ', if it were open'}`}
          >
            <ui.Meter label="Risk score" value={score} max={10} colour={ui.colourOfRisk(risk_level)} />
            <p className="text-muted">{explanation}</p>
          </ui.Section>
          <ui.Facts
            facts={{
              CVE: cve.join(', '),
              CVSS: cvss?.toFixed(1) ?? 'None was reported',
              Difficulty: difficulty
                ? `${sentenceCase(difficulty)}, by its CVSS vector`
                : 'Unknown without a CVSS vector',
              Exploit: exploit_available ? 'Known to exist' : 'None is known',
              KEV: KEV ?? silence,
              EPSS: EPSS ?? silence,
            }}
          />
          <References references={finding.references} />
        </>
      )}
    </ui.Loaded>
  );
}

function Timeline({ finding: { history, sightings } }: PanelProps): ReactNode {
  // A sighting that opened or reopened the finding is in its history already.
  const again = sightings.filter(({ at }) => !history.some((entry) => entry.at === at));
  const seen = again.slice(-SIGHTINGS_SHOWN).map(({ at, source, scan_id }): TimelineEvent => {
    return { at, actor: source, field: 'sighting', value: null, note: null, scan_id };
  });
  return (
    <ui.Section title="Newest first">
      <FindingHistory history={[...history, ...seen].sort((a, b) => a.at.localeCompare(b.at))} />
      {again.length > seen.length && (
        <p className="text-muted">Only the last {SIGHTINGS_SHOWN} sightings are listed.</p>
      )}
    </ui.Section>
  );
}

export function FindingTabs(props: PanelProps): ReactNode {
  const tabs = Object.entries({ Overview, Technical, Mitigation, Intelligence, Timeline }).map(
    ([label, Panel]) => ({
      id: label,
      label,
      content: (
        <div className="flex min-h-64 flex-col gap-5">
          <Panel {...props} />
        </div>
      ),
    }),
  );
  return <ui.DialogTabs label="Finding" phoneColumns={3} tabs={tabs} />;
}
