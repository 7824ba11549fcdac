import { ChevronDown, Gauge, MessageSquarePlus, RefreshCw, Ticket, UserRoundPlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { FAMILIES } from '../../../core/shared/catalogue/index.js';
import { FINDING_STATUSES, tierAllows } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { useProject } from '../projects/current-project.js';
import { ACTIONS, type Action } from './actions.js';
import { STATUS_LOOKS } from './badges.js';
import { Key } from './shortcuts-dialog.js';
import { useMayTriage } from './use-may-triage.js';

const BUTTONS = [
  ['severity', Gauge],
  ['assignee', UserRoundPlus],
  ['note', MessageSquarePlus],
  ['retest', RefreshCw],
  ['ticket', Ticket],
] as const;

interface ActionBarProps {
  canRetest: boolean;
  /** False for all that pass a filter, which are too many to be tickets. */
  isListed?: boolean;
  onAction: (action: Action) => void;
}

export function ActionBar({ canRetest, isListed = true, onAction }: ActionBarProps): ReactNode {
  const isAllowed = {
    retest: canRetest,
    ticket: tierAllows(useProject().project.tier, FAMILIES.tracker.tier),
  };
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
      {BUTTONS.filter(
        ([action]) => (action !== 'retest' && action !== 'ticket') || (isListed && isAllowed[action]),
      ).map(([action, icon]) => (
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
