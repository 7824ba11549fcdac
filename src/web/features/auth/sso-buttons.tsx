import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction, useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { useQueryString } from '../../support/query.js';
import { redirectToProvider } from './sso-redirect.js';

/** The server's provider, and a team's if the URL names that team. */
export function SsoButtons({ next }: { next: string }): ReactNode {
  const [query] = useQueryString();
  const { data } = useCall('listSsoProviders', { team: query.get('team') || undefined });
  const start = useAction('startSso', {
    failure: 'Login Failed',
    onSuccess: (response) => redirectToProvider(response, { purpose: 'sign-in', next }),
  });
  return data?.providers.map(({ id, label, is_team }) => (
    <ui.Button key={id} icon={KeyRound} busy={start.isPending} onClick={() => start.mutate({ provider: id })}>
      <span className="truncate">
        Continue with {label}
        {is_team && " (a team's)"}
      </span>
    </ui.Button>
  ));
}
