import type { ReactNode } from 'react';
import type { Finding } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { hostOf } from './names.js';

export function AssetLink({ finding }: { finding: Finding }): ReactNode {
  const host = hostOf(finding);
  if (!host) return finding.asset ?? <span className="text-muted">—</span>;
  return (
    <ui.TextLink data-leaves to={`/assets?${new URLSearchParams({ search: host })}`} title={host}>
      {finding.asset ?? host}
    </ui.TextLink>
  );
}
