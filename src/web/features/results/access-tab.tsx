import { type ReactNode, useMemo } from 'react';
import { ACCESS_OUTCOMES, type AccessRow, type ScanOverview } from '../../../core/shared/contracts/index.js';
import type * as ui from '../../components/index.js';
import { ListCard, Mono } from './list-card.js';

const isExposed = ({ results }: AccessRow): boolean => results.some(({ outcome }) => outcome === 'exposed');
const requestOf = ({ method, url, fields }: AccessRow): string =>
  `${method} ${url}${fields.length > 0 ? ` (${fields.join(', ')})` : ''}`;
const textOf = (row: AccessRow): string =>
  [requestOf(row), ...row.results.map(({ outcome }) => ACCESS_OUTCOMES[outcome])].join(' ');

function Result({ row, identity }: { row: AccessRow; identity: string }): ReactNode {
  const { status = null, outcome = 'not_sent' } = row.results.find((one) => one.identity === identity) ?? {};
  const style =
    outcome === 'exposed' ? 'font-semibold text-danger' : outcome === 'offered' ? '' : 'text-muted';
  return (
    <span className={style}>
      {status !== null && <Mono>{status} </Mono>}
      {ACCESS_OUTCOMES[outcome]}
    </span>
  );
}

export function AccessTab({ overview: { access } }: { overview: ScanOverview }): ReactNode {
  const rows = useMemo(
    () => access.toSorted((a, b) => Number(isExposed(b)) - Number(isExposed(a))),
    [access],
  );
  const columns = useMemo((): ui.Column<AccessRow>[] => {
    const identities = [...new Set(access.flatMap(({ results }) => results.map(({ identity }) => identity)))];
    return [
      {
        name: 'Request',
        cell: (row) => (
          <>
            <Mono>{requestOf(row)}</Mono>
            {identities.map((identity) => (
              <p key={identity} className="text-xs md:hidden">
                {identity}: <Result row={row} identity={identity} />
              </p>
            ))}
          </>
        ),
      },
      ...identities.map((identity) => ({
        name: identity,
        className: `max-md:hidden ${identities.length > 4 ? 'w-24' : 'w-36'}`,
        cell: (row: AccessRow) => <Result row={row} identity={identity} />,
      })),
    ];
  }, [access]);
  return (
    <ListCard
      title="Requests by identity"
      description="Each identity's reads, replayed as the others and as nobody. Exposed means that it got another's content, which it was never offered."
      items={rows}
      columns={columns}
      textOf={textOf}
    />
  );
}
