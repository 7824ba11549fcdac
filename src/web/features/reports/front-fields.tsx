import { ImageUp } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { inMebibytes } from '../../../core/shared/catalogue/units.js';
import { type Authored, LIMITS } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { attachmentOf } from '../../support/attachment.js';
import { formatDateTime } from '../../support/format.js';
import { useProject } from '../projects/current-project.js';
import { EditField } from './edit-field.js';
import type { Edits } from './use-edits.js';

const LOGO_TYPES = ['image/png', 'image/jpeg'];
const LOGO_RULE = `A PNG or JPEG image of at most ${inMebibytes(LIMITS.logoBytes)}.`;

interface SummaryProps {
  edits: Edits;
  saved: Authored | undefined;
  /** What Parapet would write. */
  opening: string | undefined;
}

export function SummaryFields({ edits, saved, opening }: SummaryProps): ReactNode {
  const { project } = useProject();
  const latest = useCall('listScans', { project: [project.id], limit: 1 }).data?.scans[0]?.created_at;
  const subject = { field: 'summary' } as const;
  return (
    <div className="flex flex-col items-start gap-3 *:first:w-full">
      <EditField
        edits={edits}
        subject={subject}
        rows={14}
        placeholder={opening}
        hint="Plain text; a blank line starts a paragraph. The figures and what was not tested always follow it."
      />
      {edits.textOf(subject) === '' && opening && (
        <ui.Button size="sm" onClick={() => edits.type(subject, opening)}>
          Start from this text
        </ui.Button>
      )}
      {saved && (
        <p className="text-muted text-xs">
          Written by {saved.by}, {formatDateTime(saved.at)}
        </p>
      )}
      {saved && latest && latest > saved.at && (
        <ui.Alert tone="warning">
          The project has newer results than this summary. Check that it still holds.
        </ui.Alert>
      )}
    </div>
  );
}

function LogoField({ edits }: { edits: Edits }): ReactNode {
  const [isRefused, setRefused] = useState(false);
  const subject = { field: 'logo' } as const;
  const logo = edits.textOf(subject);
  const choose = async ([file]: File[]): Promise<void> => {
    if (!file) return;
    const fits = LOGO_TYPES.includes(file.type) && file.size <= LIMITS.logoBytes;
    setRefused(!fits);
    if (fits) edits.type(subject, `data:${file.type};base64,${(await attachmentOf(file)).content}`);
  };
  return (
    <div className="flex flex-col gap-2">
      <div className="flex flex-wrap gap-2">
        <ui.FilePicker icon={ImageUp} accept={LOGO_TYPES.join()} onFiles={choose}>
          {logo ? 'Replace Logo' : 'Add Logo'}
        </ui.FilePicker>
        {logo && (
          <ui.Button variant="ghost" onClick={() => edits.type(subject, '')}>
            Remove Logo
          </ui.Button>
        )}
      </div>
      {isRefused ? (
        <ui.Alert tone="danger" title="That file cannot be a logo">
          {LOGO_RULE}
        </ui.Alert>
      ) : (
        <p className="text-muted text-xs">{LOGO_RULE}</p>
      )}
    </div>
  );
}

export function TitlePageFields({ edits }: { edits: Edits }): ReactNode {
  return (
    <div className="flex flex-col gap-4">
      <EditField edits={edits} subject={{ field: 'title' }} placeholder="Security Assessment Report" />
      <EditField edits={edits} subject={{ field: 'client' }} />
      <EditField edits={edits} subject={{ field: 'tester' }} />
      <div className="grid grid-cols-2 gap-3">
        <EditField edits={edits} subject={{ field: 'start' }} type="date" />
        <EditField edits={edits} subject={{ field: 'end' }} type="date" />
      </div>
      <EditField
        edits={edits}
        subject={{ field: 'classification' }}
        hint="Such as Confidential. It heads every page."
      />
      <LogoField edits={edits} />
    </div>
  );
}
