import { useEffect } from 'react';
import type { ScanEntry } from '../../../core/contracts/index.js';
import { useProject } from '../projects/current-project.js';

/** Makes the switcher follow an opened scan, and tells what may be done in that scan's project. */
export function useScanProject({ project_id }: ScanEntry): { canChange: boolean } {
  const { projects, selectProject } = useProject();
  useEffect(() => selectProject(project_id), [project_id, selectProject]);
  return { canChange: projects.some(({ id, can_change }) => id === project_id && can_change) };
}
