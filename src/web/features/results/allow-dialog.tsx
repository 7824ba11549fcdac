import type { ReactNode } from 'react';
import { formatNumber, plural } from '../../../core/shared/catalogue/units.js';
import type { ScanEntry, Withheld } from '../../../core/shared/contracts/index.js';
import { useAction } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { toast } from '../../support/toast.js';
import { useOpenMonitor } from '../scan-start/use-open-monitor.js';
import { nameOfScan } from '../scans/names.js';

const MAX_NAMED = 8;

interface AllowDialogProps {
  scan: ScanEntry;
  chosen: readonly Withheld[];
  onClose: () => void;
}

/** Asks before withheld requests are sent, and then opens the monitor on their scan. */
export function AllowDialog({ scan, chosen, onClose }: AllowDialogProps): ReactNode {
  const [openMonitor, isOpening] = useOpenMonitor();
  const requests = plural(chosen.length, 'request');
  const allow = useAction('allowWithheld', {
    refreshes: ['getScan'],
    onSuccess: () => {
      toast({ title: 'Scan Started', text: `Testing ${requests} of ${nameOfScan(scan)}` });
      openMonitor(scan.id);
    },
  });
  return (
    <ui.ConfirmDialog
      title={`Test ${requests}?`}
      description="This will change data on the target. Each is sent many times with test values, under this scan's sign-in, and may create or overwrite records, or send mail. Parapet cannot undo that."
      action="Send and Test"
      busy={allow.isPending || isOpening}
      onConfirm={() => allow.mutate({ id: scan.id, requests: chosen.map(({ id }) => id) })}
      onClose={onClose}
    >
      <ul className="wrap-anywhere flex flex-col gap-1 font-mono text-xs">
        {chosen.slice(0, MAX_NAMED).map(({ id, method, url }) => (
          <li key={id}>{`${method} ${url}`}</li>
        ))}
        {chosen.length > MAX_NAMED && <li>and {formatNumber(chosen.length - MAX_NAMED)} more</li>}
      </ul>
      <ui.FormError error={allow.error} />
    </ui.ConfirmDialog>
  );
}
