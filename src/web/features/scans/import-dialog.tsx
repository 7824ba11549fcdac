import { FileText, FileUp, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import { call } from '../../api/client.js';
import { useRefresh } from '../../api/hooks.js';
import { useSubmission } from '../../api/use-submission.js';
import * as ui from '../../components/index.js';
import { cx } from '../../support/classes.js';
import { useProject } from '../projects/current-project.js';
import { ImportSummary } from './import-summary.js';
import { useFileDrop } from './use-file-drop.js';

/** `dropped` are the files that opened it, if any did. */
export function ImportDialog({ dropped, onClose }: { dropped: File[]; onClose: () => void }): ReactNode {
  const { project } = useProject();
  const refresh = useRefresh();
  const [files, setFiles] = useState(dropped);
  const [complete, setComplete] = useState(false);
  const { mutate, reset, data, error, isPending } = useSubmission({
    mutationFn: () => call('importResults', { project: project.id, complete }, { files }),
    onSuccess: () => void refresh('listScans', 'listProjects', 'listFindings'),
  });
  const add = (more: File[]): void => {
    if (isPending) return;
    // Tools give every export the same name, so a name says nothing about which file it is.
    setFiles([...(data ? [] : files), ...more]);
    reset();
  };
  const isOver = useFileDrop(add, true);

  return (
    <ui.Dialog
      shape="md"
      title="Import a Report"
      description={`Other tools' results join the findings of the project “${project.name}”.`}
      locked={isPending}
      unsaved={!data && files.length > 0}
      onClose={onClose}
    >
      {data ? (
        <div className="flex flex-col gap-4">
          <ImportSummary imported={data} />
          <ui.DialogActions>
            <ui.Button onClick={onClose}>Done</ui.Button>
            <ui.ButtonLink variant="primary" to={`/results/${data.scan.id}`}>
              View Results
            </ui.ButtonLink>
          </ui.DialogActions>
        </div>
      ) : (
        <div className="flex flex-col gap-4">
          <div
            className={cx(
              'flex flex-col items-center gap-1 rounded-lg border border-dashed p-6 text-center text-sm',
              isOver ? 'border-accent bg-accent-soft' : 'border-line-strong bg-canvas',
            )}
          >
            <FileUp className="mb-1 size-6 text-muted" />
            <p className="font-medium">Drop files here</p>
            <p className="mb-2 text-muted text-xs">
              Nessus, OpenVAS, nmap, nuclei, Burp, ZAP, Trivy, SARIF or Parapet's JSON
            </p>
            <ui.FilePicker multiple disabled={isPending} onFiles={add}>
              Choose Files
            </ui.FilePicker>
          </div>
          <ul aria-label="Files to import" className="empty:hidden">
            {files.map((file, index) => (
              <li key={index} className="flex items-center gap-2 text-sm">
                <FileText className="text-muted" />
                <span className="mr-auto truncate">{file.name}</span>
                <span className="whitespace-nowrap text-muted text-xs">{plural(file.size, 'byte')}</span>
                <ui.IconButton
                  label={`Remove ${file.name}`}
                  icon={X}
                  disabled={isPending}
                  onClick={() => setFiles(files.toSpliced(index, 1))}
                />
              </li>
            ))}
          </ul>
          <ui.Checkbox
            label="These files are complete"
            hint="They hold all that their tools found, so earlier findings that they no longer list are closed."
            checked={complete}
            onCheckedChange={() => setComplete(!complete)}
          />
          <ui.FormError error={error} />
          <ui.DialogActions>
            <ui.Button disabled={isPending} onClick={onClose}>
              Cancel
            </ui.Button>
            <ui.Button
              variant="primary"
              disabled={files.length === 0}
              busy={isPending}
              onClick={() => mutate()}
            >
              {isPending ? 'Importing...' : 'Import'}
            </ui.Button>
          </ui.DialogActions>
        </div>
      )}
    </ui.Dialog>
  );
}
