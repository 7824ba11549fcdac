import type { ReactNode } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import * as ui from '../../components/index.js';
import { useSignedIn } from '../../session/guards.js';

export function UsageNote(): ReactNode {
  const { account, site } = useSignedIn();
  const { used, limit } = account.usage;
  return (
    <div className="mt-auto flex flex-col gap-2 px-2.5 text-muted text-xs">
      <p className="flex justify-between">
        Targets this month
        <span className="font-medium text-ink tabular-nums">
          {formatNumber(used)}
          {limit !== null && ` of ${limit}`}
        </span>
      </p>
      {limit !== null && <ui.LoadMeter label="Targets used this month" value={used} max={limit} />}
      <p>Parapet v{site.version}</p>
    </div>
  );
}
