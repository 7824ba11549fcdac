import type { ReactNode } from 'react';
import type { Asset } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { withDots } from '../../support/format.js';

interface AssetsTableProps {
  assets: Asset[];
  onOpen: (id: string) => void;
}

export function AssetsTable({ assets, onOpen }: AssetsTableProps): ReactNode {
  return (
    <ui.Table
      label="Assets"
      className="border-t [&_:is(td,th)]:px-3"
      columns={[
        'Asset',
        ['Type', 'max-lg:hidden'],
        ['Status', 'max-sm:hidden'],
        'Risk Level',
        ['OS', 'max-xl:hidden'],
        ['Vulnerabilities', 'max-sm:hidden'],
        ['Last Seen', 'max-lg:hidden'],
        ['Source', 'max-xl:hidden'],
        ['Actions', 'text-right'],
      ]}
    >
      {assets.map((asset) => (
        <ui.Row key={asset.id}>
          <ui.Td className="w-full max-w-0">
            <p className="flex items-center gap-2">
              <span className="truncate font-medium" title={asset.name}>
                {asset.name}
              </span>
              <span className="contents max-sm:hidden">
                <ui.AlertBadge count={asset.open_warnings} />
              </span>
            </p>
            <p className="truncate text-muted text-xs">
              {withDots(asset.ip !== asset.name && asset.ip, ...asset.tags)}
            </p>
          </ui.Td>
          <ui.Td className="max-w-32 truncate max-lg:hidden">{asset.type}</ui.Td>
          <ui.Td className="max-sm:hidden">
            <ui.AssetStatusDot status={asset.status} />
          </ui.Td>
          <ui.Td>
            <ui.RiskBadge risk={asset.risk_level} />
          </ui.Td>
          <ui.Td className="max-w-28 truncate text-muted max-xl:hidden" title={asset.os ?? undefined}>
            {asset.os ?? '–'}
          </ui.Td>
          <ui.Td className="max-sm:hidden">
            <ui.VulnerabilityCount asset={asset} />
          </ui.Td>
          <ui.Td className="text-muted max-lg:hidden">
            <ui.LastSeen at={asset.last_seen_at} />
          </ui.Td>
          <ui.Td className="whitespace-nowrap text-muted max-xl:hidden">{asset.source}</ui.Td>
          <ui.Td className="text-right">
            <ui.Button size="sm" onClick={() => onOpen(asset.id)}>
              Details
            </ui.Button>
          </ui.Td>
        </ui.Row>
      ))}
    </ui.Table>
  );
}
