import { type ReactNode, useState } from 'react';
import { DEFAULT_PROJECT, type Team } from '../../../core/shared/contracts/index.js';
import { useAction } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { toast } from '../../support/toast.js';
import { useProject } from '../projects/current-project.js';
import { TEAM_CALLS } from './calls.js';

interface MoveProps {
  team: Team;
  project: { id: string; name: string };
  onClose: () => void;
}

function MoveDialog({ team, project: { id, name }, onClose }: MoveProps): ReactNode {
  const [isShared] = useState(() => team.projects.some((shared) => shared.id === id));
  const options = {
    refreshes: TEAM_CALLS,
    onSuccess(moved: { name: string }): void {
      toast({ title: `"${moved.name}" is now ${isShared ? 'your own' : "the team's"}` });
      onClose();
    },
  };
  const [share, unshare] = [useAction('shareProject', options), useAction('unshareProject', options)];
  const isDefault = name.toLowerCase() === DEFAULT_PROJECT;
  return (
    <ui.FormDialog
      title={isShared ? `Take "${name}" out of the team?` : `Give "${name}" to the team?`}
      description={
        isShared
          ? "It becomes your own. The team's members lose it, and their schedules and integrations in it stop."
          : "The team's members see all its scans and findings, and its other members lose it. Only the team's owner can take it out again."
      }
      submit={isShared ? 'Take It Out' : 'Give It'}
      action={isShared ? unshare : share}
      onSubmit={(field) =>
        isShared
          ? unshare.mutate({ id, name: field('name') })
          : share.mutate({ project: id, name: field('name') })
      }
      onClose={onClose}
    >
      <ui.InputField
        label="Project name"
        hint={
          isDefault
            ? 'It needs a new name. You get an empty default project, which commands without a project then use.'
            : 'Commands and pipelines find it by this name.'
        }
        name="name"
        required
        maxLength={100}
        defaultValue={isDefault ? '' : name}
      />
    </ui.FormDialog>
  );
}

export function SharedProjects({ team }: { team: Team }): ReactNode {
  const own = useProject().projects.filter(
    ({ id, is_own }) => is_own && !team.projects.some((shared) => shared.id === id),
  );
  const [moving, setMoving] = useState<MoveProps['project']>();
  const moverOf = (project: MoveProps['project'], label: string): ReactNode => (
    <ui.Button size="sm" onClick={() => setMoving(project)}>
      {label}
    </ui.Button>
  );
  return (
    <>
      <ul className="-mx-4 divide-y">
        {team.projects.map((project) => (
          <ui.ListRow
            key={project.id}
            title={project.name}
            badges={<ui.Badge tone="accent">Shared</ui.Badge>}
            actions={team.you.is_owner && moverOf(project, 'Take Out')}
          />
        ))}
        {own.map((project) => (
          <ui.ListRow key={project.id} title={project.name} actions={moverOf(project, 'Give to the Team')} />
        ))}
      </ul>
      {moving && <MoveDialog team={team} project={moving} onClose={() => setMoving(undefined)} />}
    </>
  );
}
