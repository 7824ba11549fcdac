import type { ReactNode } from 'react';
import { MESSAGES } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';

const TONE_OF = { Secure: 'success', Warning: 'warning', Error: 'danger' } as const;

export function SecurityPanel(): ReactNode {
  const security = useCall('getSecurity', {});
  return (
    <ui.Card title="Session Security" className="@container">
      <ui.Loaded query={security} what="the session's checks" rows={3}>
        {({ checks }) => (
          <div className="grid items-center gap-x-8 gap-y-3 @3xl:grid-cols-2">
            <ul className="flex flex-col justify-between gap-2.5 text-sm @3xl:flex-row">
              {checks.map(({ name, status }) => (
                <li
                  key={name}
                  className="flex items-center justify-between gap-1.5 @3xl:flex-col @3xl:items-start"
                >
                  {name} <ui.Badge tone={TONE_OF[status]}>{status}</ui.Badge>
                </li>
              ))}
            </ul>
            {checks.map(
              ({ name, status, alert }) =>
                alert && (
                  <ui.Alert key={name} tone={TONE_OF[status]} title={alert.title}>
                    {alert.text}
                  </ui.Alert>
                ),
            )}
            {checks.every(({ alert }) => !alert) && (
              <ui.Alert tone="success" title={MESSAGES.secure.title}>
                {MESSAGES.secure.text}
              </ui.Alert>
            )}
          </div>
        )}
      </ui.Loaded>
    </ui.Card>
  );
}
