import { keepPreviousData } from '@tanstack/react-query';
import { Plus, SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ROLES, type Role, TIERS, type Tier, type User } from '../../../core/contracts/index.js';
import { useAction, useCall } from '../../api/hooks.js';
import { Badge } from '../../components/badge.js';
import { Button } from '../../components/button.js';
import { Card } from '../../components/card.js';
import { Input, Select } from '../../components/field.js';
import { EmptyState, Loaded } from '../../components/states.js';
import { Head, Pager, Row, Table, Td, Th } from '../../components/table.js';
import { TimeAgo } from '../../components/time.js';
import { toast } from '../../components/toast.js';
import { Options } from './options.js';
import { UserActions } from './user-actions.js';
import { NewUserDialog } from './user-dialogs.js';

function UserRow({ user }: { user: User }): ReactNode {
  const name = user.email ?? 'owner';
  const update = useAction('updateUser', {
    refreshes: ['listUsers', 'getAccount'],
    failure: 'Could not change the account',
    onSuccess: ({ role, subscription_tier }) =>
      toast({
        title: 'Account Changed',
        text: `${name} has the ${role} role and the ${subscription_tier} tier.`,
      }),
  });
  const wanted = update.isPending ? update.variables : undefined;
  return (
    <Row className="grid-cols-[1fr_1fr_auto] items-center gap-2 max-sm:grid max-sm:px-4 max-sm:py-3 max-sm:*:p-0">
      <Td className="col-span-3 min-w-0">
        <div className="flex items-center gap-2">
          <span className="max-w-72 truncate font-medium">{name}</span>
          {user.is_owner && <Badge tone="accent">Owner</Badge>}
          {user.factors.length > 0 && <Badge tone="success">Two-factor</Badge>}
        </div>
        <div className="max-w-72 truncate text-muted text-xs">{user.full_name}</div>
      </Td>
      <Td>
        <Select
          aria-label={`Role of ${name}`}
          className="sm:w-32"
          value={wanted?.role ?? user.role}
          onChange={({ target }) => update.mutate({ user: user.id, role: target.value as Role })}
        >
          <Options of={ROLES} />
        </Select>
      </Td>
      <Td>
        <Select
          aria-label={`Tier of ${name}`}
          className="sm:w-34"
          value={wanted?.tier ?? user.subscription_tier}
          onChange={({ target }) => update.mutate({ user: user.id, tier: target.value as Tier })}
        >
          <Options of={TIERS} />
        </Select>
      </Td>
      <Td className="text-muted max-sm:hidden">
        {user.last_sign_in_at ? <TimeAgo at={user.last_sign_in_at} /> : 'Never'}
      </Td>
      <Td className="min-w-8 text-right">{!user.is_owner && <UserActions user={user} name={name} />}</Td>
    </Row>
  );
}

export function UsersCard(): ReactNode {
  const [filter, setFilter] = useState({ search: '', page: 1 });
  const [isAdding, setAdding] = useState(false);
  const users = useCall('listUsers', filter, { placeholderData: keepPreviousData });
  const actions = (
    <div className="flex gap-2">
      <Input
        type="search"
        aria-label="Search users"
        placeholder="Search"
        maxLength={254}
        value={filter.search}
        onChange={({ target }) => setFilter({ search: target.value, page: 1 })}
      />
      <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
        Add user
      </Button>
    </div>
  );
  return (
    <Card
      title="Users"
      description="A moderator reads and triages everyone's findings."
      actions={actions}
      flush
    >
      <Loaded query={users} what="the users">
        {({ users, ...paging }) => (
          <>
            <Table label="Users" className="max-sm:table-fixed max-sm:[&_thead]:hidden">
              <Head>
                <Th>User</Th>
                <Th>Role</Th>
                <Th>Tier</Th>
                <Th>Last sign-in</Th>
                <Th className="text-right">Actions</Th>
              </Head>
              <tbody>
                {users.map((user) => (
                  <UserRow key={user.id} user={user} />
                ))}
              </tbody>
            </Table>
            {users.length === 0 && <EmptyState icon={SearchX} title="No user matches" />}
            <Pager {...paging} onPage={(page) => setFilter({ ...filter, page })} />
          </>
        )}
      </Loaded>
      {isAdding && <NewUserDialog onClose={() => setAdding(false)} />}
    </Card>
  );
}
