import { KeyRound, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ApiToken } from '../../../core/shared/contracts/index.js';
import { useAction, useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { sentenceCase } from '../../support/format.js';
import { toast } from '../../support/toast.js';
import { NewTokenDialog } from './new-token-dialog.js';

function Expiry({ at }: { at: string | null }): ReactNode {
  if (!at) return 'Never';
  return Date.parse(at) < Date.now() ? <ui.Badge tone="danger">Expired</ui.Badge> : <ui.TimeAgo at={at} />;
}

interface TokenTableProps {
  tokens: ApiToken[];
  onRevoke: (token: ApiToken) => void;
}

function TokenTable({ tokens, onRevoke }: TokenTableProps): ReactNode {
  if (tokens.length === 0)
    return (
      <ui.EmptyState icon={KeyRound} title="No tokens yet" text="Make one for each script or pipeline." />
    );
  return (
    <ui.Table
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
        <ui.Row key={token.id}>
          <ui.Td className="max-w-32 sm:max-w-64 truncate font-medium">{token.name}</ui.Td>
          <ui.Td>
            <ui.Badge>{sentenceCase(token.scope)}</ui.Badge>
          </ui.Td>
          <ui.Td className="text-muted max-sm:hidden">
            {token.last_used_at ? <ui.TimeAgo at={token.last_used_at} /> : 'Never'}
          </ui.Td>
          <ui.Td className="text-muted max-sm:hidden">
            <Expiry at={token.expires_at} />
          </ui.Td>
          <ui.Td className="text-right">
            <ui.Button size="sm" aria-label={`Revoke ${token.name}`} onClick={() => onRevoke(token)}>
              Revoke
            </ui.Button>
          </ui.Td>
        </ui.Row>
      ))}
    </ui.Table>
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
    <ui.Button icon={Plus} onClick={() => setCreating(true)}>
      New token
    </ui.Button>
  );
  return (
    <ui.Card title="API tokens" description="A token acts as you, within its scope." actions={add} flush>
      <ui.Loaded query={tokens} what="your tokens">
        {({ tokens }) => <TokenTable tokens={tokens} onRevoke={setDoomed} />}
      </ui.Loaded>
      {isCreating && <NewTokenDialog onClose={() => setCreating(false)} />}
      {doomed && (
        <ui.ConfirmDialog
          title={`Revoke ${doomed.name}?`}
          description="Whatever uses this token stops working at once."
          action="Revoke token"
          busy={revoke.isPending}
          onConfirm={() => revoke.mutate({ id: doomed.id })}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </ui.Card>
  );
}
