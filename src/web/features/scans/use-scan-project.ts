import { useEffect } from 'react';
import type { ScanEntry } from '../../../core/shared/contracts/index.js';
import { useCanChange, useProject } from '../projects/current-project.js';

/** Makes the switcher follow an opened scan, and returns what the user may do in that scan's project. */
export function useScanProject({ project_id }: ScanEntry): { canChange: boolean } {
  const { selectProject } = useProject();
  useEffect(() => selectProject(project_id), [project_id, selectProject]);
  return { canChange: useCanChange(project_id) };
}
