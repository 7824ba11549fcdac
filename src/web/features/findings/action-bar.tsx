import { ChevronDown, Gauge, MessageSquarePlus, RefreshCw, UserRoundPlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { FINDING_STATUSES } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { ACTIONS, type Action } from './actions.js';
import { STATUS_LOOKS } from './badges.js';
import { Key } from './shortcuts-dialog.js';
import { useMayTriage } from './use-may-triage.js';

const BUTTONS = [
  ['severity', Gauge],
  ['assignee', UserRoundPlus],
  ['note', MessageSquarePlus],
  ['retest', RefreshCw],
] as const;

interface ActionBarProps {
  canRetest: boolean;
  onAction: (action: Action) => void;
}

export function ActionBar({ canRetest, onAction }: ActionBarProps): ReactNode {
  if (!useMayTriage())
    return <span className="text-muted text-sm">You may read this project, and not change it.</span>;
  const trigger = (
    <ui.Button variant="primary">
      Set status <ChevronDown />
    </ui.Button>
  );
  return (
    <>
      <ui.Menu trigger={trigger} align="start">
        {FINDING_STATUSES.map((status) => (
          <ui.MenuItem key={status} icon={STATUS_LOOKS[status].icon} onSelect={() => onAction(status)}>
            {ACTIONS[status].label}
            <span aria-hidden="true" className="ml-auto">
              <Key>{ACTIONS[status].key}</Key>
            </span>
          </ui.MenuItem>
        ))}
      </ui.Menu>
      {BUTTONS.filter(([action]) => canRetest || action !== 'retest').map(([action, icon]) => (
        <ui.Button
          key={action}
          icon={icon}
          aria-keyshortcuts={ACTIONS[action].key}
          onClick={() => onAction(action)}
        >
          {ACTIONS[action].label}
        </ui.Button>
      ))}
    </>
  );
}
