import { type ReactNode, useCallback, useEffect, useMemo, useRef } from 'react';
import { DEFAULT_PROJECT, type ProjectEntry } from '../../../core/shared/contracts/index.js';
import { useCall, useRefresh } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { RouteLoading, useSignedIn } from '../../session/guards.js';
import { requiredContext } from '../../support/context.js';
import { toast } from '../../support/toast.js';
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
  const list = useCall('listProjects', { all: true });
  const shown = useRef<ProjectEntry>(undefined);

  const selectProject = useCallback(
    (id: string) => {
      rememberProject(account.id, id);
      void refresh('listProjects');
    },
    [account.id, refresh],
  );

  const current = useMemo(() => {
    const projects = list.data?.projects ?? [];
    const withId = (wanted?: string | null): ProjectEntry | undefined =>
      projects.find(({ id }) => id === wanted);
    // Results that arrive in another project must not move the user there.
    const project = withId(chosenId) ?? withId(shown.current?.id) ?? firstChoice(projects);
    return project && { project, projects, selectProject };
  }, [list.data, chosenId, selectProject]);

  useEffect(() => {
    if (!current) return;
    const before = shown.current;
    shown.current = current.project;
    if (!before || current.projects.some(({ id }) => id === before.id)) return;
    rememberProject(account.id, current.project.id);
    toast({
      title: `“${before.name}” is no longer available`,
      text: `It was purged, or is no longer shared with you. You are now in “${current.project.name}”.`,
    });
  }, [account.id, current]);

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
