import type { ReactNode } from 'react';
import type { Asset } from '../../../core/shared/contracts/index.js';
import {
  AlertBadge,
  AssetStatusDot,
  LastSeen,
  RiskBadge,
  VulnerabilityCount,
} from '../../components/asset-badges.js';
import { Button } from '../../components/button.js';
import { Row, Table, Td } from '../../components/table.js';

interface AssetsTableProps {
  assets: Asset[];
  onOpen: (id: string) => void;
}

export function AssetsTable({ assets, onOpen }: AssetsTableProps): ReactNode {
  return (
    <Table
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
        <Row key={asset.id}>
          <Td className="w-full max-w-0">
            <p className="flex items-center gap-2">
              <span className="truncate font-medium" title={asset.name}>
                {asset.name}
              </span>
              <span className="contents max-sm:hidden">
                <AlertBadge count={asset.open_warnings} />
              </span>
            </p>
            <p className="truncate text-muted text-xs">
              {[asset.ip !== asset.name && asset.ip, ...asset.tags].filter(Boolean).join(' · ')}
            </p>
          </Td>
          <Td className="max-w-32 truncate max-lg:hidden">{asset.type}</Td>
          <Td className="max-sm:hidden">
            <AssetStatusDot status={asset.status} />
          </Td>
          <Td>
            <RiskBadge risk={asset.risk_level} />
          </Td>
          <Td className="max-w-28 truncate text-muted max-xl:hidden" title={asset.os ?? undefined}>
            {asset.os ?? '–'}
          </Td>
          <Td className="max-sm:hidden">
            <VulnerabilityCount asset={asset} />
          </Td>
          <Td className="text-muted max-lg:hidden">
            <LastSeen at={asset.last_seen_at} />
          </Td>
          <Td className="whitespace-nowrap text-muted max-xl:hidden">{asset.source}</Td>
          <Td className="text-right">
            <Button size="sm" onClick={() => onOpen(asset.id)}>
              Details
            </Button>
          </Td>
        </Row>
      ))}
    </Table>
  );
}
