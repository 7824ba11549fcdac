import { Plus, SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import { type InputOf, ROLES, TIERS, type User } from '../../../core/shared/contracts/index.js';
import { usePagedCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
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
  if (users.length === 0) return <ui.EmptyState icon={SearchX} title="No user matches" />;
  return (
    <ui.Table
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
    </ui.Table>
  );
}

export function UsersTab(): ReactNode {
  const [filter, setFilter] = useState<Filter>({});
  const [isAdding, setAdding] = useState(false);
  const list = usePagedCall('listUsers', filter);
  const { data, error } = list;
  const narrow = (change: Filter): void => setFilter({ ...filter, page: 1, ...change });
  return (
    <div className="flex flex-col gap-4">
      <ui.StatGrid>
        {COUNTS.map(([key, label]) => (
          <ui.StatTile key={key} label={label} value={data ? formatNumber(data.counts[key]) : error && '–'} />
        ))}
      </ui.StatGrid>
      <ui.Card
        title="User Management"
        description="A moderator reads and triages everyone's findings."
        actions={
          <ui.Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
            Add user
          </ui.Button>
        }
        flush
      >
        <ui.Toolbar>
          <ui.SearchBox
            label="Search by e-mail or name"
            value={filter.search ?? ''}
            onChange={(search) => narrow({ search: search.slice(0, 254) })}
          />
          <ui.Select
            aria-label="Filter by role"
            none="All roles"
            options={ROLES}
            value={filter.role ?? ''}
            onChoose={(role) => narrow({ role: role || undefined })}
          />
          <ui.Select
            aria-label="Filter by tier"
            none="All tiers"
            options={TIERS}
            value={filter.tier ?? ''}
            onChoose={(tier) => narrow({ tier: tier || undefined })}
          />
        </ui.Toolbar>
        <ui.Loaded query={list} what="the users" failure="Failed to load users">
          {({ users }) => <UsersTable users={users} />}
        </ui.Loaded>
        {data && (
          <ui.Pager
            page={data.page}
            limit={data.limit}
            total={data.total}
            onPage={(page) => narrow({ page })}
          />
        )}
      </ui.Card>
      {isAdding && <NewUserDialog onClose={() => setAdding(false)} />}
    </div>
  );
}
