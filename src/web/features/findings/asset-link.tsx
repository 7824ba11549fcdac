import type { ReactNode } from 'react';
import { Link } from 'react-router-dom';
import type { Finding } from '../../../core/shared/contracts/index.js';
import { hostOf } from './names.js';

export function AssetLink({ finding }: { finding: Finding }): ReactNode {
  const host = hostOf(finding);
  if (!host) return finding.asset ?? <span className="text-muted">—</span>;
  return (
    <Link data-leaves to={`/assets?${new URLSearchParams({ search: host })}`} title={host} className="link">
      {finding.asset ?? host}
    </Link>
  );
}
