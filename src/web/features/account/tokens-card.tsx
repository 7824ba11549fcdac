import { KeyRound, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ApiToken } from '../../../core/shared/contracts/index.js';
import { useAction, useCall } from '../../api/hooks.js';
import { Badge } from '../../components/badge.js';
import { Button } from '../../components/button.js';
import { Card } from '../../components/card.js';
import { ConfirmDialog } from '../../components/dialog.js';
import { EmptyState, Loaded } from '../../components/states.js';
import { Row, Table, Td } from '../../components/table.js';
import { TimeAgo } from '../../components/time.js';
import { sentenceCase } from '../../support/format.js';
import { toast } from '../../support/toast.js';
import { NewTokenDialog } from './new-token-dialog.js';

function Expiry({ at }: { at: string | null }): ReactNode {
  if (!at) return 'Never';
  return Date.parse(at) < Date.now() ? <Badge tone="danger">Expired</Badge> : <TimeAgo at={at} />;
}

interface TokenTableProps {
  tokens: ApiToken[];
  onRevoke: (token: ApiToken) => void;
}

function TokenTable({ tokens, onRevoke }: TokenTableProps): ReactNode {
  if (tokens.length === 0)
    return <EmptyState icon={KeyRound} title="No tokens yet" text="Make one for each script or pipeline." />;
  return (
    <Table
      label="API tokens"
      columns={[
        'Name',
        'Scope',
        ['Last used', 'max-sm:hidden'],
        ['Expires', 'max-sm:hidden'],
        ['Actions', 'text-right'],
      ]}
    >
      {tokens.map((token) => (
        <Row key={token.id}>
          <Td className="max-w-32 sm:max-w-64 truncate font-medium">{token.name}</Td>
          <Td>
            <Badge>{sentenceCase(token.scope)}</Badge>
          </Td>
          <Td className="text-muted max-sm:hidden">
            {token.last_used_at ? <TimeAgo at={token.last_used_at} /> : 'Never'}
          </Td>
          <Td className="text-muted max-sm:hidden">
            <Expiry at={token.expires_at} />
          </Td>
          <Td className="text-right">
            <Button size="sm" aria-label={`Revoke ${token.name}`} onClick={() => onRevoke(token)}>
              Revoke
            </Button>
          </Td>
        </Row>
      ))}
    </Table>
  );
}

export function TokensCard(): ReactNode {
  const tokens = useCall('listTokens', {});
  const [isCreating, setCreating] = useState(false);
  const [doomed, setDoomed] = useState<ApiToken>();
  const revoke = useAction('revokeToken', {
    refreshes: ['listTokens'],
    failure: 'Could not revoke the token',
    onSuccess: () => {
      toast({ title: 'Token Revoked' });
      setDoomed(undefined);
    },
  });
  const add = (
    <Button icon={Plus} onClick={() => setCreating(true)}>
      New token
    </Button>
  );
  return (
    <Card title="API tokens" description="A token acts as you, within its scope." actions={add} flush>
      <Loaded query={tokens} what="your tokens">
        {({ tokens }) => <TokenTable tokens={tokens} onRevoke={setDoomed} />}
      </Loaded>
      {isCreating && <NewTokenDialog onClose={() => setCreating(false)} />}
      {doomed && (
        <ConfirmDialog
          title={`Revoke ${doomed.name}?`}
          description="Whatever uses this token stops working at once."
          action="Revoke token"
          busy={revoke.isPending}
          onConfirm={() => revoke.mutate({ id: doomed.id })}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </Card>
  );
}
