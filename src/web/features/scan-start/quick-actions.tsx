import { Globe, Layers, type LucideIcon, ShieldAlert, Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  SCAN_TYPE_IDS,
  SCAN_TYPES,
  type ScanType,
  STEP_CATALOGUE,
} from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';

export const SCAN_TYPE_LOOKS: Record<ScanType, { name: string; icon: LucideIcon }> = {
  quick: { name: 'Quick Scan', icon: Zap },
  deep: { name: 'Deep Scan', icon: Layers },
  web: { name: 'Web App Scan', icon: Globe },
  vuln: { name: 'Vulnerability Scan', icon: ShieldAlert },
};

export function QuickActions(): ReactNode {
  return (
    <ui.Card title="Quick Actions">
      <div className="grid gap-3 sm:grid-cols-2 xl:grid-cols-4">
        {SCAN_TYPE_IDS.map((type) => (
          <ui.ActionTile
            key={type}
            {...SCAN_TYPE_LOOKS[type]}
            text={SCAN_TYPES[type].map((step) => STEP_CATALOGUE[step].name).join(', ')}
            to={`/scan?type=${type}`}
          />
        ))}
      </div>
    </ui.Card>
  );
}
