import type { ReactNode } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import { useAction, useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { toast } from '../../support/toast.js';
import { TrackerDialog } from '../destinations/trackers-card.js';
import { useProject } from '../projects/current-project.js';

export function TicketDialog({ findings, onClose }: { findings: string[]; onClose: () => void }): ReactNode {
  const list = useCall('listTrackers', { project: useProject().project.id });
  const create = useAction('createTickets', {
    refreshes: ['getFinding', 'listTrackers'],
    onSuccess({ added, tickets }): void {
      const had = tickets.length - added;
      toast({
        title: `${plural(added, 'ticket')} queued`,
        text: had > 0 ? `${plural(had, 'finding')} had one already.` : undefined,
      });
      onClose();
    },
  });
  const trackers = list.data?.trackers;
  if (trackers?.length === 0) return <TrackerDialog onClose={onClose} onSaved={() => {}} />;
  return (
    <ui.FormDialog
      title={findings.length === 1 ? 'Create a ticket' : `Create ${plural(findings.length, 'ticket')}`}
      description="Each holds its finding's proof and fix steps. Closing it starts a retest."
      submit="Create"
      action={create}
      onSubmit={(field) => create.mutate({ findings, tracker: field('tracker') || undefined })}
      onClose={onClose}
    >
      <ui.Loaded query={list} what="the trackers" rows={1}>
        {({ trackers: all }) => (
          <ui.SelectField
            label="Tracker"
            name="tracker"
            options={all.map(({ id }) => id)}
            nameOf={(id) => all.find((one) => one.id === id)?.name ?? id}
          />
        )}
      </ui.Loaded>
    </ui.FormDialog>
  );
}
