import { Radar, Upload } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import { call } from '../../api/client.js';
import { useRefresh } from '../../api/hooks.js';
import { useSubmission } from '../../api/use-submission.js';
import * as ui from '../../components/index.js';
import { entriesIn } from '../../support/forms.js';
import { useProject } from '../projects/current-project.js';
import { useStartScan } from '../scan-start/use-start-scan.js';

export function UploadTargetsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { project } = useProject();
  const refresh = useRefresh();
  const [tags, setTags] = useState('');
  const upload = useSubmission({
    mutationFn: (files: File[]) =>
      call('importAssets', { project: project.id, tags: entriesIn(tags) }, { files }),
    onSuccess: () => refresh(...ui.ASSET_CALLS),
  });
  const scan = useStartScan();
  const result = upload.data;

  return (
    <ui.Dialog
      shape="md"
      title="Upload Targets"
      description="A list with one target a line, or a CSV with a column of hosts. Its columns name, ip, type, os, tags, owner, criticality and location are read too."
      locked={upload.isPending}
      unsaved={!result && tags !== ''}
      onClose={onClose}
    >
      <div className="flex flex-col gap-4">
        <ui.Field label="Tags" hint="Given to every asset of the file. A schedule can scan by tag.">
          <ui.Input value={tags} onChange={({ target }) => setTags(target.value)} />
        </ui.Field>
        <ui.FormError error={upload.error} />
        {result && (
          <ui.Alert
            tone="success"
            title={`${plural(result.added, 'asset')} added, ${result.updated} updated, ${result.unchanged} unchanged`}
          >
            {result.notices.map((notice) => (
              <p key={notice}>{notice}</p>
            ))}
          </ui.Alert>
        )}
        <ui.DialogActions>
          <ui.Button disabled={upload.isPending} onClick={onClose}>
            {result ? 'Done' : 'Cancel'}
          </ui.Button>
          {result && (
            <ui.Button
              icon={Radar}
              busy={scan.isPending}
              onClick={() => scan.start({ project: project.id, targets: result.targets })}
            >
              Scan {plural(result.targets.length, 'target')}
            </ui.Button>
          )}
          <ui.FilePicker
            variant="primary"
            icon={Upload}
            accept=".csv,.tsv,.txt"
            busy={upload.isPending}
            onFiles={(files) => files.length > 0 && upload.mutate(files)}
          >
            Choose File
          </ui.FilePicker>
        </ui.DialogActions>
      </div>
      {scan.confirmation}
    </ui.Dialog>
  );
}
