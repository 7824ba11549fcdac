import { type ReactNode, useCallback, useMemo } from 'react';
import { isModerator, type ProjectEntry } from '../../../core/contracts/index.js';
import { useCall, useRefresh } from '../../api/hooks.js';
import { RouteLoading, useSignedIn } from '../../app/guards.js';
import { ErrorState } from '../../components/states.js';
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

export function ProjectProvider({ children }: { children: ReactNode }): ReactNode {
  const { account } = useSignedIn();
  const refresh = useRefresh();
  const chosenId = useRememberedProject(account.id);
  const standard = useCall('getProject', {}, { staleTime: Number.POSITIVE_INFINITY });
  // Asking for the default project may be what makes it, so the list comes second.
  const list = useCall('listProjects', { all: isModerator(account.role) }, { enabled: standard.isSuccess });

  const selectProject = useCallback(
    (id: string) => {
      rememberProject(account.id, id);
      void refresh('listProjects');
    },
    [account.id, refresh],
  );

  const current = useMemo(() => {
    if (!list.data || !standard.data) return undefined;
    const { projects } = list.data;
    const usual = projects.find(({ id }) => id === standard.data.id) ?? standard.data;
    // Until one is chosen, a project with results is a better start than an empty default.
    const inUse = usual.is_empty ? projects.find(({ is_own, is_empty }) => is_own && !is_empty) : undefined;
    return { project: projects.find(({ id }) => id === chosenId) ?? inUse ?? usual, projects, selectProject };
  }, [list.data, standard.data, chosenId, selectProject]);

  if (current) return <ProjectContext value={current}>{children}</ProjectContext>;
  const error = standard.error ?? list.error;
  if (!error) return <RouteLoading />;
  const retry = (): void => void refresh('getProject', 'listProjects');
  return <ErrorState title="Could not load your projects" error={error} onRetry={retry} />;
}
