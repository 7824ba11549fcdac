import type { ReactNode } from 'react';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';

/** Tells a user who can reach no target yet, before they fill in a scan. */
export function AllowListNotice({ children }: { children?: ReactNode }): ReactNode {
  const { data } = useCall('listSteps', {});
  if (!data?.needs_allow_list) return null;
  return (
    <ui.Alert tone="warning" title="This server's allow-list is empty">
      <p>Until an admin adds your targets to it in the Admin Panel, you can scan only the practice site.</p>
      {children && <div className="mt-2">{children}</div>}
    </ui.Alert>
  );
}
