import type { ReactNode } from 'react';
import { MESSAGES, SESSION_CHECK_MS } from '../../../core/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import { Alert } from '../../components/alert.js';
import { Badge } from '../../components/badge.js';
import { Card } from '../../components/card.js';
import { Loaded } from '../../components/states.js';

const TONE_OF = { Secure: 'success', Warning: 'warning', Error: 'danger' } as const;

export function SecurityPanel(): ReactNode {
  const security = useCall('getSecurity', {}, { refetchInterval: SESSION_CHECK_MS });
  return (
    <Card title="Session Security">
      <Loaded query={security} what="the session's checks" rows={3}>
        {({ checks }) => (
          <div className="flex flex-col gap-3">
            <ul className="flex flex-col gap-2.5 text-sm">
              {checks.map(({ name, status }) => (
                <li key={name} className="flex items-center justify-between">
                  {name} <Badge tone={TONE_OF[status]}>{status}</Badge>
                </li>
              ))}
            </ul>
            {checks.map(
              ({ name, status, alert }) =>
                alert && (
                  <Alert key={name} tone={TONE_OF[status]} title={alert.title}>
                    {alert.text}
                  </Alert>
                ),
            )}
            {checks.every(({ alert }) => !alert) && (
              <Alert tone="success" title={MESSAGES.secure.title}>
                {MESSAGES.secure.text}
              </Alert>
            )}
          </div>
        )}
      </Loaded>
    </Card>
  );
}
