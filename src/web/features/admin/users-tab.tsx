import { Plus, SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import { type InputOf, ROLES, TIERS, type User } from '../../../core/shared/contracts/index.js';
import { usePagedCall } from '../../api/hooks.js';
import { Button } from '../../components/button.js';
import { Card, StatGrid, StatTile } from '../../components/card.js';
import { Select } from '../../components/field.js';
import { SearchBox, Toolbar } from '../../components/filters.js';
import { EmptyState, ErrorState, SkeletonRows } from '../../components/states.js';
import { Pager, Table } from '../../components/table.js';
import { NewUserDialog } from './user-dialogs.js';
import { UserRow } from './user-row.js';

type Filter = InputOf<'listUsers'>;

const COUNTS = [
  ['total', 'Total Users'],
  ['admin', 'Admins'],
  ['moderator', 'Moderators'],
  ['user', 'Users'],
] as const;

function UsersTable({ users }: { users: User[] }): ReactNode {
  if (users.length === 0) return <EmptyState icon={SearchX} title="No user matches" />;
  return (
    <Table
      label="Users"
      className="max-sm:table-fixed max-sm:[&_thead]:hidden"
      columns={[
        'User',
        'Role',
        'Subscription',
        'Joined',
        ['Last sign-in', 'max-lg:hidden'],
        ['Actions', 'text-right'],
      ]}
    >
      {users.map((user) => (
        <UserRow key={user.id} user={user} />
      ))}
    </Table>
  );
}

export function UsersTab(): ReactNode {
  const [filter, setFilter] = useState<Filter>({});
  const [isAdding, setAdding] = useState(false);
  const { data, error, refetch } = usePagedCall('listUsers', filter);
  const narrow = (change: Filter): void => setFilter({ ...filter, page: 1, ...change });
  return (
    <div className="flex flex-col gap-4">
      <StatGrid>
        {COUNTS.map(([key, label]) => (
          <StatTile key={key} label={label} value={data ? formatNumber(data.counts[key]) : error && '–'} />
        ))}
      </StatGrid>
      <Card
        title="User Management"
        description="A moderator reads and triages everyone's findings."
        actions={
          <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
            Add user
          </Button>
        }
        flush
      >
        <Toolbar>
          <SearchBox
            label="Search by e-mail or name"
            value={filter.search ?? ''}
            onChange={(search) => narrow({ search: search.slice(0, 254) })}
          />
          <Select
            aria-label="Filter by role"
            none="All roles"
            options={ROLES}
            value={filter.role ?? ''}
            onChoose={(role) => narrow({ role: role || undefined })}
          />
          <Select
            aria-label="Filter by tier"
            none="All tiers"
            options={TIERS}
            value={filter.tier ?? ''}
            onChoose={(tier) => narrow({ tier: tier || undefined })}
          />
        </Toolbar>
        {error && <ErrorState title="Failed to load users" error={error} onRetry={() => refetch()} />}
        {!error && (data ? <UsersTable users={data.users} /> : <SkeletonRows />)}
        {data && (
          <Pager page={data.page} limit={data.limit} total={data.total} onPage={(page) => narrow({ page })} />
        )}
      </Card>
      {isAdding && <NewUserDialog onClose={() => setAdding(false)} />}
    </div>
  );
}
