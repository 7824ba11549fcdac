import { type ReactNode, useCallback, useMemo } from 'react';
import { DEFAULT_PROJECT, isModerator, type ProjectEntry } from '../../../core/shared/contracts/index.js';
import { useCall, useRefresh } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { RouteLoading, useSignedIn } from '../../session/guards.js';
import { requiredContext } from '../../support/context.js';
import { rememberProject, useRememberedProject } from './remembered-project.js';

interface CurrentProject {
  project: ProjectEntry;
  projects: ProjectEntry[];
  /** Also takes the id of a project that was made a moment ago. */
  selectProject: (id: string) => void;
}

const [ProjectContext, useProject] = requiredContext<CurrentProject>('The project');

export { useProject };

/** Until one is chosen, a project with results is a better start than an empty default. */
function firstChoice(projects: ProjectEntry[]): ProjectEntry | undefined {
  const own = projects.filter(({ is_own }) => is_own);
  const usual = own.find(({ name }) => name === DEFAULT_PROJECT);
  return [usual, ...own].find((project) => project?.is_empty === false) ?? usual;
}

export function ProjectProvider({ children }: { children: ReactNode }): ReactNode {
  const { account } = useSignedIn();
  const refresh = useRefresh();
  const chosenId = useRememberedProject(account.id);
  const list = useCall('listProjects', { all: isModerator(account.role) });

  const selectProject = useCallback(
    (id: string) => {
      rememberProject(account.id, id);
      void refresh('listProjects');
    },
    [account.id, refresh],
  );

  const current = useMemo(() => {
    const projects = list.data?.projects ?? [];
    const project = projects.find(({ id }) => id === chosenId) ?? firstChoice(projects);
    return project && { project, projects, selectProject };
  }, [list.data, chosenId, selectProject]);

  if (current) return <ProjectContext value={current}>{children}</ProjectContext>;
  if (list.isPending) return <RouteLoading />;
  return (
    <ui.ErrorState title="Could not load your projects" error={list.error} onRetry={() => list.refetch()} />
  );
}

/** For a linked item, which may belong to another project than the current one. */
export function useCanChange(projectId: string | undefined): boolean {
  return useProject().projects.some(({ id, can_change }) => id === projectId && can_change);
}
