import type { ReactNode } from 'react';
import { App } from './app/app.js';

export interface ParapetDashboardProps {
  /** The path under which the host shows the dashboard, such as `/security`. */
  basePath?: string;
  /** Where the Fastify plugin is mounted, on the page's own origin, such as `/parapet`. */
  apiUrl?: string;
}

/** The whole dashboard, for one place in a host application. Its styles are `parapet/react/styles.css`. */
export function ParapetDashboard({ basePath = '', apiUrl = '' }: ParapetDashboardProps): ReactNode {
  return <App basePath={basePath.replace(/\/+$/, '')} apiUrl={apiUrl} ownsPage={false} />;
}
