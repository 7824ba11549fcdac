import type { ReactNode } from 'react';
import { useAction, useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { toast } from '../../support/toast.js';

// In order: Edge also calls itself Chrome, Chrome Safari, Android Linux, and an iPhone Mac.
const BROWSERS = { Edg: 'Edge', Firefox: 'Firefox', Chrome: 'Chrome', Safari: 'Safari' };
const SYSTEMS = { Android: 'Android', iPhone: 'iPhone', Windows: 'Windows', Mac: 'macOS', Linux: 'Linux' };

const SIGNED_OUT = 'Whoever works there is signed out at once, and loses an open dialog.';

function deviceOf(userAgent: string): string {
  const [browser, system] = [BROWSERS, SYSTEMS].map(
    (names) => Object.entries(names).find(([sign]) => userAgent.includes(sign))?.[1],
  );
  return browser && system ? `${browser} on ${system}` : userAgent || 'Unknown';
}

export function SessionsCard(): ReactNode {
  const sessions = useCall('listSessions', {});
  const revoke = useAction('revokeSession', {
    refreshes: ['listSessions'],
    failure: 'Could not end the session',
    onSuccess: () => toast({ title: 'Session Ended' }),
  });
  const endOthers = useAction('signOut', {
    refreshes: ['listSessions'],
    failure: 'Could not end the sessions',
    onSuccess: () => toast({ title: 'Other Sessions Ended' }),
  });
  const action = (
    <ui.ConfirmButton
      question={{ title: 'End all other sessions?', description: SIGNED_OUT, action: 'End them' }}
      disabled={!sessions.data?.sessions.some(({ is_current }) => !is_current)}
      busy={endOthers.isPending}
      onConfirm={() => endOthers.mutate({ scope: 'others' })}
    >
      End all other sessions
    </ui.ConfirmButton>
  );
  return (
    <ui.Card
      title="Sessions"
      description="The browsers and terminals that are signed in as you."
      actions={action}
      flush
    >
      <ui.Loaded query={sessions} what="your sessions">
        {({ sessions }) => (
          <ui.Table
            label="Sessions"
            columns={[
              'Device',
              ['Address', 'max-sm:hidden'],
              ['Signed in', 'max-sm:hidden'],
              ['Last used', 'max-sm:hidden'],
              ['Actions', 'text-right'],
            ]}
          >
            {sessions.map(({ id, user_agent, source, created_at, last_used_at, is_current }) => (
              <ui.Row key={id}>
                <ui.Td title={user_agent} className="max-w-48 sm:max-w-64 truncate font-medium">
                  {deviceOf(user_agent)}
                  <span className="block font-normal text-muted text-xs sm:hidden">
                    {source}, <ui.TimeAgo at={last_used_at} />
                  </span>
                </ui.Td>
                <ui.Td className="font-mono text-muted text-xs max-sm:hidden">{source}</ui.Td>
                <ui.Td className="text-muted max-sm:hidden">
                  <ui.TimeAgo at={created_at} />
                </ui.Td>
                <ui.Td className="text-muted max-sm:hidden">
                  <ui.TimeAgo at={last_used_at} />
                </ui.Td>
                <ui.Td className="text-right">
                  {is_current ? (
                    <ui.Badge tone="accent">This session</ui.Badge>
                  ) : (
                    <ui.ConfirmButton
                      size="sm"
                      disabled={revoke.isPending}
                      question={{
                        title: `End the session of ${deviceOf(user_agent)}?`,
                        description: SIGNED_OUT,
                        action: 'End it',
                      }}
                      onConfirm={() => revoke.mutate({ id })}
                    >
                      End session
                    </ui.ConfirmButton>
                  )}
                </ui.Td>
              </ui.Row>
            ))}
          </ui.Table>
        )}
      </ui.Loaded>
    </ui.Card>
  );
}
