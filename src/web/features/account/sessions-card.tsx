import type { ReactNode } from 'react';
import { useAction, useCall } from '../../api/hooks.js';
import { Badge } from '../../components/badge.js';
import { Button } from '../../components/button.js';
import { Card } from '../../components/card.js';
import { Loaded } from '../../components/states.js';
import { Row, Table, Td } from '../../components/table.js';
import { TimeAgo } from '../../components/time.js';
import { toast } from '../../support/toast.js';

// In order: Edge also calls itself Chrome, Chrome Safari, Android Linux, and an iPhone Mac.
const BROWSERS = { Edg: 'Edge', Firefox: 'Firefox', Chrome: 'Chrome', Safari: 'Safari' };
const SYSTEMS = { Android: 'Android', iPhone: 'iPhone', Windows: 'Windows', Mac: 'macOS', Linux: 'Linux' };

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
    <Button
      disabled={!sessions.data?.sessions.some(({ is_current }) => !is_current)}
      busy={endOthers.isPending}
      onClick={() => endOthers.mutate({ scope: 'others' })}
    >
      End all other sessions
    </Button>
  );
  return (
    <Card
      title="Sessions"
      description="The browsers and terminals that are signed in as you."
      actions={action}
      flush
    >
      <Loaded query={sessions} what="your sessions">
        {({ sessions }) => (
          <Table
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
              <Row key={id}>
                <Td title={user_agent} className="max-w-48 sm:max-w-64 truncate font-medium">
                  {deviceOf(user_agent)}
                  <span className="block font-normal text-muted text-xs sm:hidden">
                    {source}, <TimeAgo at={last_used_at} />
                  </span>
                </Td>
                <Td className="font-mono text-muted text-xs max-sm:hidden">{source}</Td>
                <Td className="text-muted max-sm:hidden">
                  <TimeAgo at={created_at} />
                </Td>
                <Td className="text-muted max-sm:hidden">
                  <TimeAgo at={last_used_at} />
                </Td>
                <Td className="text-right">
                  {is_current ? (
                    <Badge tone="accent">This session</Badge>
                  ) : (
                    <Button size="sm" disabled={revoke.isPending} onClick={() => revoke.mutate({ id })}>
                      End session
                    </Button>
                  )}
                </Td>
              </Row>
            ))}
          </Table>
        )}
      </Loaded>
    </Card>
  );
}
