import { Paperclip } from 'lucide-react';
import type { ReactNode } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import {
  type Attachment,
  type FindingDetail,
  threatFactsOf,
  wasSeen,
} from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { EvidenceView } from '../evidence/evidence.js';
import { AssetLink } from './asset-link.js';
import { handlingFacts, technicalFacts } from './finding-facts.js';
import { FindingHistory } from './finding-history.js';

export const PROSE = 'wrap-anywhere whitespace-pre-wrap text-sm';

function AttachmentRow({ id, name, size }: Attachment): ReactNode {
  const { mutate } = ui.useDownload('getAttachment');
  return (
    <p className="flex items-center gap-2">
      <Paperclip className="text-muted" />
      <button type="button" className="link truncate" onClick={() => mutate({ id })}>
        {name}
      </button>
      <span className="whitespace-nowrap text-muted">{plural(size, 'byte')}</span>
    </p>
  );
}

export function Proof(finding: FindingDetail): ReactNode {
  return (
    <ui.Section title="Proof">
      <EvidenceView evidence={finding.evidence} subject={finding} />
    </ui.Section>
  );
}

export function Places({ places }: Pick<FindingDetail, 'places'>): ReactNode {
  if (places.length < 2) return null;
  return (
    <ui.Section title={`Seen at ${plural(places.length, 'place')}`}>
      <ui.CodeBlock text={places.join('\n')} label="Copy places" />
    </ui.Section>
  );
}

export function References({ references }: Pick<FindingDetail, 'references'>): ReactNode {
  if (references.length === 0) return null;
  return (
    <ui.Section title="References">
      {[...new Set(references)].map((url) => (
        <p key={url} className="wrap-anywhere">
          <ui.ExternalLink url={url} />
        </p>
      ))}
    </ui.Section>
  );
}

export function Attachments({ attachments }: Pick<FindingDetail, 'attachments'>): ReactNode {
  if (attachments.length === 0) return null;
  return (
    <ui.Section title="Attachments">
      {attachments.map((attachment) => (
        <AttachmentRow key={attachment.id} {...attachment} />
      ))}
    </ui.Section>
  );
}

export function FindingDetails({ finding }: { finding: FindingDetail }): ReactNode {
  const { change, description, remediation, places, references, attachments, history } = finding;
  return (
    <div key={finding.id} className="flex flex-col gap-5">
      {!wasSeen(finding) && (
        <ui.Alert
          tone={change === 'resolved' ? 'success' : 'warning'}
          title={change === 'resolved' ? 'This scan showed it gone' : 'This scan did not test it again'}
        >
          {finding.change_reason}
        </ui.Alert>
      )}
      <ui.CodeBlock text={finding.location} label="Copy location" />
      {description && <p className={PROSE}>{description}</p>}
      <ui.Facts
        facts={{
          Asset: finding.asset_id && <AssetLink finding={finding} />,
          ...technicalFacts(finding),
          ...threatFactsOf(finding.threat),
          ...handlingFacts(finding),
        }}
      />
      <Proof {...finding} />
      {remediation && (
        <ui.Section title="How to fix it">
          <p className={PROSE}>{remediation}</p>
        </ui.Section>
      )}
      <Places places={places} />
      <References references={references} />
      <Attachments attachments={attachments} />
      {history.length > 0 && (
        <ui.Section title="History">
          <FindingHistory history={history} />
        </ui.Section>
      )}
    </div>
  );
}
