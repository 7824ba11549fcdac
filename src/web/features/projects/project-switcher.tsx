import { ChevronsUpDown, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import * as ui from '../../components/index.js';
import { useProject } from './current-project.js';
import { useSwitchProject } from './use-switch-project.js';

const NewProjectDialog = ui.onDemand(async () => (await import('./new-project-dialog.js')).NewProjectDialog);

export function ProjectSwitcher(): ReactNode {
  const { project, projects } = useProject();
  const switchProject = useSwitchProject();
  const [isCreating, setCreating] = useState(false);
  const trigger = (
    <button
      type="button"
      className="flex w-full items-center gap-2.5 rounded-lg border bg-surface p-1.5 pr-2 text-left shadow-card hover:bg-subtle"
    >
      <span
        aria-hidden="true"
        className="grid size-8 shrink-0 place-items-center rounded-md bg-ink font-semibold text-canvas uppercase"
      >
        {[...project.name][0]}
      </span>
      <span className="min-w-0 flex-1">
        <span className="block truncate text-muted text-xs">
          {project.team ? 'Team project' : project.is_own ? 'Project' : `Project of ${project.owner}`}
        </span>{' '}
        <span className="block truncate font-medium text-sm leading-4">{project.name}</span>
      </span>
      <ChevronsUpDown className="text-muted" />
    </button>
  );
  return (
    <>
      <ui.Menu trigger={trigger} align="start">
        <ui.MenuLabel>Projects</ui.MenuLabel>
        <ui.MenuRadioGroup value={project.id} onValueChange={switchProject}>
          {projects.map(({ id, name, owner, is_own }) => (
            <ui.MenuRadioItem key={id} value={id} textValue={name}>
              <span className="truncate">{name}</span>{' '}
              {!is_own && <span className="truncate text-muted text-xs">{owner}</span>}
            </ui.MenuRadioItem>
          ))}
        </ui.MenuRadioGroup>
        <ui.MenuSeparator />
        <ui.MenuItem icon={Plus} onSelect={() => setCreating(true)}>
          New project
        </ui.MenuItem>
      </ui.Menu>
      {isCreating && <NewProjectDialog onClose={() => setCreating(false)} />}
    </>
  );
}
