import type { ReactNode } from 'react';
import { useAction } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { toast } from '../../support/toast.js';
import { useSwitchProject } from './use-switch-project.js';

export function NewProjectDialog({ onClose }: { onClose: () => void }): ReactNode {
  const switchProject = useSwitchProject();
  const create = useAction('createProject', {
    refreshes: ['listProjects'],
    onSuccess: ({ id, name }) => {
      switchProject(id);
      toast({ title: 'Project Created', text: `New scans now go to ${name}.` });
      onClose();
    },
  });
  return (
    <ui.FormDialog
      title="New project"
      description="A client, a product or a network. Its scans and findings stay apart from all others."
      submit="Create project"
      action={create}
      onSubmit={(field) => create.mutate({ name: field('name'), description: field('description') })}
      onClose={onClose}
    >
      <ui.InputField label="Name" name="name" required maxLength={100} autoComplete="off" />
      <ui.TextareaField label="Description" hint="Optional" name="description" rows={2} maxLength={2000} />
    </ui.FormDialog>
  );
}
