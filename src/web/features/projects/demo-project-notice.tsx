import type { ReactNode } from 'react';
import { DEFAULT_PROJECT, DEMO_PROJECT } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { useProject } from './current-project.js';

/** Warns that the demo project is current, as after a practice scan, so that no real scan goes into it. */
export function DemoProjectNotice(): ReactNode {
  const { project, projects, selectProject } = useProject();
  const usual = projects.find(({ name, is_own }) => is_own && name === DEFAULT_PROJECT);
  if (project.name !== DEMO_PROJECT || !usual) return null;
  return (
    <div className="mx-auto max-w-7xl px-4 pt-6 lg:px-8">
      <ui.Alert tone="accent">
        A scan started now goes to {project.name}, beside the practice site's findings.{' '}
        <button type="button" className="link" onClick={() => selectProject(usual.id)}>
          Switch to the {usual.name} project
        </button>
      </ui.Alert>
    </div>
  );
}
