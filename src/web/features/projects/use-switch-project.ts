import { useLocation, useNavigate } from 'react-router-dom';
import { useProject } from './current-project.js';

const SHOWS_ONE_SCAN = /^\/(?:results|scanner)\b/;

/** For the user's own choice of a project. What was open, filtered or paged belongs to the one before, so it closes. */
export function useSwitchProject(): (id: string) => void {
  const { project, selectProject } = useProject();
  const { pathname, search } = useLocation();
  const navigate = useNavigate();
  return (id) => {
    if (id === project.id) return;
    selectProject(id);
    const tab = new URLSearchParams(search).get('tab');
    if (SHOWS_ONE_SCAN.test(pathname)) void navigate('/scans');
    else if (search && pathname !== '/scan')
      void navigate({ search: tab ? `${new URLSearchParams({ tab })}` : '' });
  };
}
