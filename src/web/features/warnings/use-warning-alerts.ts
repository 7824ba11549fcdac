import { useEffect, useRef } from 'react';
import { worstFirst } from '../../../core/shared/catalogue/severities.js';
import { plural } from '../../../core/shared/catalogue/units.js';
import { whereDetected } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import { useSignedIn } from '../../session/guards.js';
import { readStored, store } from '../../support/storage.js';
import { toast } from '../../support/toast.js';

const ALERT_SHOWN_MS = 8000;

export const MUTED_KEY = 'parapet-muted';

/** Announces each new warning once in this browser. Of several at once, it announces the most severe. */
export function useWarningAlerts(): void {
  const key = `parapet-alerted-${useSignedIn().account.id}`;
  const alertedUntil = useRef('');
  const { data } = useCall('listRecentThreats', {});

  useEffect(() => {
    const since = readStored(key) ?? alertedUntil.current;
    const fresh = data?.threats.filter(({ raised_at }) => raised_at > since) ?? [];
    const [worst] = fresh.toSorted(worstFirst);
    if (!worst) return;
    alertedUntil.current =
      fresh
        .map(({ raised_at }) => raised_at)
        .sort()
        .at(-1) ?? since;
    store(key, alertedUntil.current);

    const others = fresh.length > 1 ? `, with ${plural(fresh.length - 1, 'other warning')}` : '';
    toast({
      title: `Security Alert: ${worst.title}`,
      text: whereDetected(worst) + others,
      destructive: true,
      shownMs: ALERT_SHOWN_MS,
    });
    if (readStored(MUTED_KEY) !== 'true') void import('./sound.js').then(({ beep }) => beep(worst.severity));
  }, [data, key]);
}
