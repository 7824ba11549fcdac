import type { ReactNode } from 'react';
import type { ListedFinding } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';

export function AssetLink({ finding }: { finding: ListedFinding }): ReactNode {
  const { asset, asset_id, asset_name } = finding;
  if (!asset_id) return asset ?? <span className="text-muted">—</span>;
  return (
    <ui.TextLink data-leaves to={`/assets?asset=${asset_id}`} title={asset_name}>
      {asset_name}
    </ui.TextLink>
  );
}
