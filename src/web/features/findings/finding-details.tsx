import { Paperclip } from 'lucide-react';
import type { ReactNode } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import {
  type Attachment,
  type FindingDetail,
  threatFactsOf,
  wasSeen,
} from '../../../core/shared/contracts/index.js';
import { Alert } from '../../components/alert.js';
import { CodeBlock } from '../../components/copy.js';
import { ExternalLink } from '../../components/external-link.js';
import { Facts, Section } from '../../components/facts.js';
import { useDownload } from '../../components/use-download.js';
import { EvidenceView } from '../evidence/evidence.js';
import { handlingFacts, technicalFacts } from './finding-facts.js';
import { FindingHistory } from './finding-history.js';

export const PROSE = 'wrap-anywhere whitespace-pre-wrap text-sm';

function AttachmentRow({ id, name, size }: Attachment): ReactNode {
  const { mutate } = useDownload('getAttachment');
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
    <Section title="Proof">
      <EvidenceView evidence={finding.evidence} subject={finding} />
    </Section>
  );
}

export function Places({ places }: Pick<FindingDetail, 'places'>): ReactNode {
  if (places.length < 2) return null;
  return (
    <Section title={`Seen at ${plural(places.length, 'place')}`}>
      <CodeBlock text={places.join('\n')} label="Copy places" />
    </Section>
  );
}

export function References({ references }: Pick<FindingDetail, 'references'>): ReactNode {
  if (references.length === 0) return null;
  return (
    <Section title="References">
      {[...new Set(references)].map((url) => (
        <p key={url} className="wrap-anywhere">
          <ExternalLink url={url} />
        </p>
      ))}
    </Section>
  );
}

export function Attachments({ attachments }: Pick<FindingDetail, 'attachments'>): ReactNode {
  if (attachments.length === 0) return null;
  return (
    <Section title="Attachments">
      {attachments.map((attachment) => (
        <AttachmentRow key={attachment.id} {...attachment} />
      ))}
    </Section>
  );
}

export function FindingDetails({ finding }: { finding: FindingDetail }): ReactNode {
  const { change, description, remediation, places, references, attachments, history } = finding;
  return (
    <div key={finding.id} className="flex flex-col gap-5">
      {!wasSeen(finding) && (
        <Alert
          tone={change === 'resolved' ? 'success' : 'warning'}
          title={change === 'resolved' ? 'This scan showed it gone' : 'This scan did not test it again'}
        >
          {finding.change_reason}
        </Alert>
      )}
      <CodeBlock text={finding.location} label="Copy location" />
      {description && <p className={PROSE}>{description}</p>}
      <Facts
        facts={{ ...technicalFacts(finding), ...threatFactsOf(finding.threat), ...handlingFacts(finding) }}
      />
      <Proof {...finding} />
      {remediation && (
        <Section title="How to fix it">
          <p className={PROSE}>{remediation}</p>
        </Section>
      )}
      <Places places={places} />
      <References references={references} />
      <Attachments attachments={attachments} />
      {history.length > 0 && (
        <Section title="History">
          <FindingHistory history={history} />
        </Section>
      )}
    </div>
  );
}
